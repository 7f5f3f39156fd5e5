// One line a family, as X(function): `KernelRows function()` lists the kernels of that family's file.

// Layers with weights or windows.

// General operators.
