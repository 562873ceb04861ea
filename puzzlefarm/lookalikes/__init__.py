"""The index of lookalikes. Its kernels are cached by the source hash of this folder."""
