# A project with a generated source for each of WORDS, and a library for each first letter.
letters := $(sort $(foreach l,a b c d e f g h i j k l m n o p r s t u v w,$(if $(filter $l%,$(WORDS)),$l)))
headers := $(wildcard $(IN)/code/*.h)
CFLAGS ?= -O2
ifeq ($(words $(headers)),0)
  $(error no headers)
else
  CFLAGS += $(addprefix -I,$(sort $(dir $(headers))))
endif
vpath %.c $(IN)/code

define library
objects_$1 = $$(patsubst %,made/%.o,$$(filter $1%,$$(WORDS)))
lib$1.a: CFLAGS += -DPART=$1
lib$1.a: $$(objects_$1) | made
	$$(AR) rc $$@ $$^
endef

.PHONY: all
all: $(letters:%=lib%.a) $(notdir $(subst .c,.o,$(wildcard $(IN)/code/*.c)))
$(foreach letter,$(letters),$(eval $(call library,$(letter))))
made: ; mkdir -p $@
made/%.c: $(firstword $(headers))
	@echo 'int $(basename $(@F));' >$@
