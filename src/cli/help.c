#include "help.h"

#include "options.h"

static const char conventions[] =
    "A tensor is FILE[#NAME][:DTYPE[:SHAPE]][[SLICES]], such as x.npy, step.pt#grad, "
    "x.bin:f16:2x3\n"
    "or 'x.npy[41, 270:280]'. A FILE is .npy, .npz, .safetensors, .pt, raw, or - for standard "
    "input.\n"
    "Exit status: 0 passed, 1 mismatch or level 1, 2 bad usage or input.";

void print_overview(void) {
    command each;
    puts("Usage: aclop COMMAND [ARGUMENTS]\n"
         "Compute Ascend NPU operators on the host, and check a device's output against them.\n\n"
         "Commands:");
    for (int place = 0; command_at(place, &each); place++) {
        printf("  %-13s %s\n", each.name, each.summary);
    }
    puts("\nExamples:");
    for (int place = 0; command_at(place, &each); place++) {
        printf("  aclop %s %s\n", each.name, each.example);
    }
    printf(
        "\n%s\n'aclop COMMAND --help' lists its options; 'aclop --version' prints the version.\n",
        conventions);
}

void print_help(const command *chosen) {
    option each;
    printf("Usage: aclop %s %s [OPTIONS]\n%s.\n\nOptions:\n", chosen->name, chosen->operands,
           chosen->summary);
    for (int place = 0; option_at(chosen, place, &each); place++) {
        int width = printf("  ");
        width += each.id & SHORT_OPTIONS ? printf("-%c, ", each.name[2]) : 0;
        width += printf("%s %s", each.name, each.placeholder);
        printf("%*s %s\n", width < 22 ? 22 - width : 0, "", each.help);
    }
    printf("\nExample:\n  aclop %s %s\n\n%s\n", chosen->name, chosen->example, conventions);
}
