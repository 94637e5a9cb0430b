#include "branch/features/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace cyclecast::branch {
namespace {

constexpr std::pair<Library, const char*> members[] = {
    {Library::compare, "strcmp strncmp strcasecmp strncasecmp memcmp bcmp"},
    {Library::search, "strchr strrchr strstr strpbrk memchr memrchr strtok bsearch __dynamic_cast"},
    {Library::length, "strlen strnlen strspn strcspn wcslen"},
    {Library::classify,
     "__ctype_b_loc isalpha isalnum isdigit isspace isupper islower isprint ispunct isxdigit "
     "iscntrl isgraph"},
    {Library::convert,
     "atoi atol atof strtol strtoul strtoll strtoull strtod sscanf __isoc99_sscanf tolower toupper "
     "__ctype_tolower_loc __ctype_toupper_loc __isoc23_sscanf __isoc23_strtol __isoc23_strtoul"},
    {Library::mathematics,
     "sqrt sqrtf pow powf exp expf log logf log2 log10 sin cos tan atan2 fmod"},
    {Library::copy, "memcpy memmove memset strcpy strncpy strcat strncat"},
    {Library::format,
     "sprintf snprintf vsprintf vsnprintf __sprintf_chk __snprintf_chk __vsnprintf_chk"},
    {Library::print,
     "printf fprintf vprintf vfprintf puts fputs putc fputc putchar fwrite fflush write "
     "__printf_chk __fprintf_chk __vfprintf_chk "
     "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc"},
    {Library::read,
     "fread fgets getc fgetc getchar getline read pread fscanf __isoc99_fscanf readdir"},
    {Library::system,
     "close fclose fseek fseeko lseek stat fstat lstat stat64 fstat64 access unlink rename remove "
     "mkdir chdir pipe dup2 fcntl ioctl fsync ftruncate munmap sigaction pthread_create "
     "pthread_join pthread_mutex_init pthread_mutex_lock pthread_mutex_unlock posix_memalign"},
    {Library::open, "fopen fopen64 fdopen freopen open open64 opendir popen mmap mmap64 dlopen"},
    {Library::allocate,
     "malloc calloc realloc reallocarray strdup strndup aligned_alloc _Znwm _Znam"},
    {Library::release, "free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm"},
    {Library::stream_state, "feof ferror isatty"},
    {Library::get_environment, "getenv secure_getenv"},
    {Library::error_number, "__errno_location"},
    {Library::report, "perror strerror warn warnx err errx error syslog"},
    {Library::set_jump, "setjmp _setjmp sigsetjmp __sigsetjmp"},
    {Library::raise,
     "longjmp _longjmp siglongjmp __longjmp_chk __cxa_allocate_exception __cxa_throw "
     "__cxa_rethrow"},
    {Library::abort, "abort __assert_fail _ZSt9terminatev"},
    {Library::exit, "exit _exit _Exit"},
};

}  // namespace

Library library_kind(const llvm::Function& function) {
  static const llvm::StringMap<Library> kinds = [] {
    llvm::StringMap<Library> map;
    for (const auto& [kind, names] : members)
      for (const llvm::StringRef name : llvm::split(names, ' ')) map[name] = kind;
    return map;
  }();
  return function.isDeclarationForLinker() ? kinds.lookup(function.getName()) : Library::none;
}

}  // namespace cyclecast::branch
