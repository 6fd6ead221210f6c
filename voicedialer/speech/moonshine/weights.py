"""Moonshine's published weights, by layer name, and the adapter that suits them to phone calls."""

import re
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from voicedialer.errors import VoiceDialerError
from voicedialer.speech import hub
from voicedialer.speech.moonshine.shape import REPOSITORY, REVISION

Weights = dict[str, NDArray[np.float32]]

_PARAMETER_USERS = {"MatMul", "Add", "Mul", "Conv", "Gather"}


def fetch(file: str) -> Path:
    return hub.fetch("the speech model", REPOSITORY, file, REVISION)


def damaged(path: Path) -> VoiceDialerError:
    return VoiceDialerError(
        f"the speech model's file {path.resolve()} is damaged or half downloaded; "
        "delete it and it will be fetched again"
    )


def published() -> Weights:
    """Matrices are (inputs, outputs), and are named like "encoder.0.mlp.fc1.MatMul"."""
    return _read("encoder", "onnx/encoder_model.onnx") | _read(
        "decoder", "onnx/decoder_model_merged.onnx"
    )


def adapted(weights: Weights, adapter: Path) -> Weights:
    """Add the adapter's changes: a low-rank product to a matrix, or a plain difference."""
    result = dict(weights)
    with np.load(adapter) as stored:
        changes = {name: stored[name].astype(np.float32) for name in stored}
    for name, change in changes.items():
        target, _, part = name.rpartition(":")
        if part != "up":
            change = change @ changes[f"{target}:up"] if part == "down" else change
            result[target] = result[target] + change.reshape(result[target].shape)
    return result


def _read(half: str, file: str) -> Weights:
    path = fetch(file)
    try:
        graph = onnx.load(path).graph
    except DecodeError as error:
        raise damaged(path) from error
    graphs = [graph, *(attribute.g for node in graph.node for attribute in node.attribute)]
    tensors = {
        t.name: t for g in graphs for t in g.initializer if t.data_type == t.FLOAT and t.dims
    }
    # The export gave its matrices serial numbers, so they are named after the nodes that use them.
    weights = {}
    for node in (node for g in graphs for node in g.node):
        if node.op_type in _PARAMETER_USERS:
            layer = re.sub(r"^/(model/decoder/)?(layers\.)?", "", node.name).replace("/", ".")
            used = [tensors[name] for name in node.input if name in tensors]
            for tensor, suffix in zip(used, ("", ".bias"), strict=False):
                weights[f"{half}.{layer}{suffix}"] = onnx.numpy_helper.to_array(tensor)
    if not weights:
        raise damaged(path)
    return weights
