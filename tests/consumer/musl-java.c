/* Starts a JVM that was built for glibc on musl, and supplies the few names that musl lacks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *__rawmemchr(const void *text, int byte) { return strchr(text, byte); }
char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *marks, char **rest) { return strtok_r(text, marks, rest); }
void *__sched_cpualloc(size_t count) { return calloc(1, count / 8 + 8); }
void __sched_cpufree(void *set) { free(set); }
void *dlvsym(void *library, const char *name, const char *version) { return dlsym(library, name); }
int malloc_trim(size_t pad) { return 0; }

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
