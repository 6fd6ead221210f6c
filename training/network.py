"""Moonshine in PyTorch, frozen, with a trainable low-rank change to each matrix."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from voicedialer.speech.moonshine.shape import HEAD_SIZE, HEADS, LAYERS, ROTARY_SIZE, WIDTH

RANKS = {"encoder": 24, "decoder": 8}
CONVOLUTIONS = ["encoder.conv2.Conv", "encoder.conv3.Conv"]


def _rotated(x: Tensor) -> Tensor:
    speeds = 10_000.0 ** -(torch.arange(0, ROTARY_SIZE, 2) / ROTARY_SIZE)
    angles = torch.outer(torch.arange(x.shape[2]), speeds)
    pairs = torch.view_as_complex(x[..., :ROTARY_SIZE].unflatten(-1, (-1, 2)).float().contiguous())
    turned = torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(-2)
    return torch.cat([turned.to(x.dtype), x[..., ROTARY_SIZE:]], -1)


class Network:
    """Its products follow `torch.autocast`, and `matrix_type` should be the type that they use."""

    def __init__(self, weights: dict[str, np.ndarray], matrix_type: torch.dtype) -> None:
        self._frozen = {name: torch.tensor(w) for name, w in weights.items()}
        self._embeddings = self._frozen["decoder.embed_tokens.Gather"].to(matrix_type)
        self.changes: dict[str, nn.Parameter] = {}
        for name, w in weights.items():
            is_matrix = name.endswith(".MatMul") and name.split(".")[1].isdigit()
            if is_matrix or name in CONVOLUTIONS:
                rank = RANKS[name.partition(".")[0]]
                down = torch.randn(len(w), rank) / len(w) ** 0.5
                self.changes[f"{name}:down"] = nn.Parameter(down)
                self.changes[f"{name}:up"] = nn.Parameter(torch.zeros(rank, w[0].size))
            if is_matrix:
                self._frozen[name] = self._frozen[name].to(matrix_type)

    def _factors(self, name: str) -> tuple[Tensor, Tensor]:
        return self.changes[f"{name}:down"], self.changes[f"{name}:up"]

    def _linear(self, x: Tensor, name: str) -> Tensor:
        matrix, (down, up) = self._frozen[f"{name}.MatMul"], self._factors(f"{name}.MatMul")
        rows = x.flatten(0, 1).to(matrix.dtype)
        y = (rows @ matrix).addmm(rows @ down, up).unflatten(0, x.shape[:2])
        return y + self._frozen[f"{name}.Add"].to(y.dtype) if f"{name}.Add" in self._frozen else y

    def _convolved(self, x: Tensor, name: str, stride: int) -> Tensor:
        kernel, (down, up) = self._frozen[name], self._factors(name)
        kernel = kernel + (down @ up).view_as(kernel)
        return functional.conv1d(x, kernel, self._frozen[f"{name}.bias"], stride)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, [WIDTH], self._frozen[f"{name}.Mul"])

    def _attend(self, x: Tensor, name: str, audio: Tensor | None = None) -> Tensor:
        source = x if audio is None else audio
        query, keys, values = (
            self._linear(y, f"{name}.{part}_proj").unflatten(-1, (HEADS, HEAD_SIZE)).transpose(1, 2)
            for part, y in zip("qkv", (x, source, source), strict=True)
        )
        if audio is None:
            query, keys = _rotated(query), _rotated(keys)
        scores = query @ keys.mT * HEAD_SIZE**-0.5
        if name.startswith("decoder") and audio is None:
            scores = scores + torch.full(scores.shape[-2:], -torch.inf).triu(1)
        y = scores.softmax(-1) @ values
        return self._linear(y.transpose(1, 2).flatten(2), f"{name}.dense")

    def encode(self, samples: Tensor) -> Tensor:
        w = self._frozen
        x = functional.conv1d(samples[:, None], w["encoder.conv1.Conv"], stride=64).tanh()
        x = functional.group_norm(
            x, 1, *(w[f"encoder.groupnorm.{p}"].ravel() for p in ("Mul", "Add"))
        )
        for name, stride in zip(CONVOLUTIONS, (3, 2), strict=True):
            x = functional.gelu(self._convolved(x, name, stride))
        x = x.transpose(1, 2).contiguous().float()
        for layer in (f"encoder.{n}" for n in range(LAYERS)):
            x = x + self._attend(self._norm(x, f"{layer}.input_layernorm"), f"{layer}.self_attn")
            y = self._linear(self._norm(x, f"{layer}.post_attention_layernorm"), f"{layer}.mlp.fc1")
            x = x + self._linear(functional.gelu(y), f"{layer}.mlp.fc2")
        return self._norm(x, "encoder.layer_norm")

    def decode(self, tokens: Tensor, audio: Tensor | None, wanted: Tensor) -> Tensor:
        """The next token's logits at the wanted places. No audio gives the language model's."""
        x = self._frozen["decoder.embed_tokens.Gather"][tokens]
        for layer in (f"decoder.{n}" for n in range(LAYERS)):
            x = x + self._attend(self._norm(x, f"{layer}.input_layernorm"), f"{layer}.self_attn")
            if audio is not None:
                y = self._norm(x, f"{layer}.post_attention_layernorm")
                x = x + self._attend(y, f"{layer}.encoder_attn", audio)
            y = self._linear(self._norm(x, f"{layer}.final_layernorm"), f"{layer}.mlp.up_proj")
            up, gate = y.chunk(2, -1)
            x = x + self._linear(up * functional.silu(gate), f"{layer}.mlp.down_proj")
        return functional.linear(self._norm(x, "decoder.norm")[wanted], self._embeddings).float()
