/* Runs MODULE in the app's own Python. A script could carry no entitlement. */
#include <libgen.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **given) {
    char called[PATH_MAX], self[PATH_MAX], python[PATH_MAX + sizeof "/python"];
    uint32_t room = sizeof called;
    char *first[] = {python, "-I", "-B", "-m", MODULE};
    size_t firsts = sizeof first / sizeof *first;
    char **words = calloc(firsts + count, sizeof *words);

    if (words && !_NSGetExecutablePath(called, &room) && realpath(called, self)) {
        snprintf(python, sizeof python, "%s/python", dirname(self));
        memcpy(words, first, sizeof first);
        memcpy(words + firsts, given + 1, (count - 1) * sizeof *words);
        execv(python, words);
    }
    perror("Voxlens cannot start. Install it again");
    return 1;
}
