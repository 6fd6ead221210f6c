"""Which Moonshine this is, and its dimensions."""

REPOSITORY = "onnx-community/moonshine-base-ONNX"
REVISION = "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad"

LAYERS = 8
HEADS = 8
HEAD_SIZE = 52
WIDTH = HEADS * HEAD_SIZE
ROTARY_SIZE = 32
START, END = 1, 2
