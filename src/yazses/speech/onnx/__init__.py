"""Whisper on onnxruntime, read from the same CTranslate2 folder. It is the quick path on a CPU."""
