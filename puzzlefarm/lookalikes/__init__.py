"""The index of lookalikes. Its kernels are cached under the source hash of this folder."""
