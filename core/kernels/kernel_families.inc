// One line a family, as X(function): `KernelRows function()` lists the kernels of that family's file.

// Layers with weights or windows.
X(convolutionKernels)
X(transposedConvolutionKernels)
X(batchMatmulKernels)
X(poolingKernels)
X(softmaxKernels)

// circle's operators for language models.
X(attentionKernels)
X(binaryCodeKernels)

// General operators.
X(arithmeticKernels)
X(assemblyKernels)
X(binaryFunctionKernels)
X(conversionKernels)
X(rearrangementKernels)
X(rectifierKernels)
X(reductionKernels)
X(unaryFunctionKernels)
X(generatorKernels)
X(lookupKernels)
X(resamplingKernels)
X(scanKernels)
X(normalizationKernels)
X(lstmKernels)
X(simpleCellKernels)
X(svdfKernels)

// The custom operators that come with TFLite Micro.
X(decodeKernels)
X(detectionKernels)
X(filterBankKernels)
X(spectrumKernels)
X(streamKernels)
