/* Preloaded into Cargo where the first version of Landlock lets no file move to another folder, as rustc's libraries do. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int rename(const char *from, const char *to) {
    int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (status == 0 || errno != EXDEV) return status;
    int source = open(from, O_RDONLY);
    int target = open(to, O_WRONLY | O_CREAT | O_TRUNC, 0755);
    char chunk[1 << 14];
    ssize_t length;
    while ((length = read(source, chunk, sizeof chunk)) > 0 && write(target, chunk, length) == length) {}
    close(source);
    close(target);
    return length == 0 ? unlink(from) : -1;
}
