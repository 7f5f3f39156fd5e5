#include <malloc.h>

#include "app/commands/command_line.h"

int main(int argc, char** argv) {
    // A search makes and drops hundreds of plans. By default glibc would return their pages to the system
    // each time, which costs a third of the time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    return static_cast<int>(arenascope::runCommandLine(argc, argv));
}
