"""The encoder-decoder in Keras, for training and for compiling."""
