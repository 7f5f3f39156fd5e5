#include "app/commands/command_line.h"

int main(int argc, char** argv) {
    return static_cast<int>(arenascope::runCommandLine(argc, argv));
}
