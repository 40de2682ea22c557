#include "app/commands/command.h"

int main(int argc, char** argv) {
    return tidemark::runSubcommand(argc, argv);
}
