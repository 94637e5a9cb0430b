cyclecast_library(x86
  decoder.cpp dependences.cpp describe.cpp effects.cpp features.cpp form_name.cpp forms.cpp
  host.cpp newer_extensions.cpp zydis.cpp
  USES cyclecast_support Zydis::Zydis)
cyclecast_embed(cyclecast_x86 form_catalogue ${PROJECT_SOURCE_DIR}/models forms.tsv)
