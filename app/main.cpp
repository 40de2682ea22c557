#include "app/commands/command.h"
#include "app/controller/launch.h"

int main(int argc, char** argv) {
    return tidemark::isSubcommand(argc, argv) ? tidemark::runSubcommand(argc, argv) : tidemark::runDesktop(argc, argv);
}
