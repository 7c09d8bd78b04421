/* Starts a JVM that was built for glibc on musl, and supplies the few names that musl lacks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

void *__rawmemchr(const void *text, int byte) { return strchr(text, byte); }
char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *marks, char **rest) { return strtok_r(text, marks, rest); }
void *__sched_cpualloc(size_t count) { return calloc(1, count / 8 + 8); }
void __sched_cpufree(void *set) { free(set); }
void *dlvsym(void *library, const char *name, const char *version) { return dlsym(library, name); }
int malloc_trim(size_t pad) { return 0; }

/* Debian's arm64 JVM and its C++ runtime also want these. */
char __libc_single_threaded;
long __sysconf(int name) { return sysconf(name); }
int __getpagesize(void) { return getpagesize(); }
unsigned long __getauxval(unsigned long type) { return getauxval(type); }
int __open_2(const char *path, int flags) { return open(path, flags); }
int fcntl64(int file, int command, void *argument) { return fcntl(file, command, argument); }
size_t __strftime_l(char *text, size_t size, const char *format, const struct tm *time, locale_t locale) {
  return strftime_l(text, size, format, time, locale);
}
int __cxa_thread_atexit_impl(void (*end)(void *), void *object, void *library) { return 0; }
int _dl_find_object(void *address, void *found) { return -1; }
unsigned arc4random(void) { return random(); }

/* Fortified calls, without their checks. */
void *__memcpy_chk(void *to, const void *from, size_t size) { return memcpy(to, from, size); }
void *__memmove_chk(void *to, const void *from, size_t size) { return memmove(to, from, size); }
void *__memset_chk(void *to, int byte, size_t size) { return memset(to, byte, size); }
char *__strcpy_chk(char *to, const char *from) { return strcpy(to, from); }
char *__strcat_chk(char *to, const char *from) { return strcat(to, from); }
char *__strncat_chk(char *to, const char *from, size_t size) { return strncat(to, from, size); }
char *__realpath_chk(const char *path, char *resolved) { return realpath(path, resolved); }
void __longjmp_chk(jmp_buf place, int value) { longjmp(place, value); }
int __vfprintf_chk(FILE *file, int level, const char *format, va_list rest) { return vfprintf(file, format, rest); }
int __vsnprintf_chk(char *text, size_t size, int level, size_t room, const char *format, va_list rest) {
  return vsnprintf(text, size, format, rest);
}
#define WITH_REST(call) { va_list rest; va_start(rest, format); int count = call; va_end(rest); return count; }
int __printf_chk(int level, const char *format, ...) WITH_REST(vprintf(format, rest))
int __fprintf_chk(FILE *file, int level, const char *format, ...) WITH_REST(vfprintf(file, format, rest))
int __sprintf_chk(char *text, int level, size_t room, const char *format, ...) WITH_REST(vsprintf(text, format, rest))
int __snprintf_chk(char *text, size_t size, int level, size_t room, const char *format, ...)
    WITH_REST(vsnprintf(text, size, format, rest))

/* The launcher looks for the JDK around its own executable. */
ssize_t readlink(const char *path, char *target, size_t size) {
  if (strcmp(path, "/proc/self/exe") == 0) {
    return snprintf(target, size, "%s/bin/java", getenv("MUSL_JAVA_HOME"));
  }
  return readlinkat(AT_FDCWD, path, target, size);
}

int main(int count, char **arguments) {
  void *launcher = dlopen("libjli.so", RTLD_NOW | RTLD_GLOBAL);
  if (!launcher || !dlopen("libjvm.so", RTLD_NOW | RTLD_GLOBAL)) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  int (*launch)() = dlsym(launcher, "JLI_Launch");
  return launch(count, arguments, 0, NULL, 0, NULL, "25", "25", "java", "openjdk", 0, 1, 0, 0);
}
