// Lets the linker show that a layer of core needs no layer above it.
int main() {}
