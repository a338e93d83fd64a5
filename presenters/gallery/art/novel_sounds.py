#!/usr/bin/env python3
"""Synthesises the music and the ambience of `cueline new --novel`. Needs oggenc."""

import math
import random
import struct
import subprocess
from pathlib import Path

NOVEL = Path(__file__).resolve().parents[3] / "runtime/src/tools/scaffold/novel"
RATE = 16000


def save(name: str, samples: list[float], peak: float) -> None:
    gain = 32767 * peak / max(map(abs, samples))
    raw = struct.pack(f"<{len(samples)}h", *(round(sample * gain) for sample in samples))
    encode = [
        "oggenc",
        "--quiet",
        "--raw",
        "-C",
        "1",
        "-R",
        str(RATE),
        "-q",
        "0",
        "--serial",
        "1",
        "-",
    ]
    (NOVEL / name).parent.mkdir(parents=True, exist_ok=True)
    (NOVEL / name).write_bytes(subprocess.check_output(encode, input=raw))


def music_box(chords: list[list[int]], tune: list[int], beat: float) -> list[float]:
    """A bar of six beats for each chord, under a note of the tune for every two. 0 is a rest."""
    samples = [0.0] * round(len(chords) * 6 * beat * RATE)
    notes = [
        (bar * 6 + at, chord[index], 0.5)
        for bar, chord in enumerate(chords)
        for at, index in enumerate([0, 1, 2, 3, 2, 1])
    ]
    notes += [(at * 2, note, 1.0) for at, note in enumerate(tune) if note]
    for at, note, volume in notes:
        turn, start = math.tau * 440 * 2 ** ((note - 69) / 12), round(at * beat * RATE)
        for index in range(3 * RATE):
            time = index / RATE
            tone = math.sin(turn * time) + 0.3 * math.sin(2 * turn * time) * math.exp(-5 * time)
            # A note that rings past the end goes on at the start, so the loop has no seam.
            samples[(start + index) % len(samples)] += (
                volume * tone * min(1, time * 150) * math.exp(-2.2 * time)
            )
    return samples


def waves(seconds: int) -> list[float]:
    dice, count, level = random.Random(1), seconds * RATE, 0.0
    noise = [dice.uniform(-1, 1) for _ in range(count)]
    samples = []
    # The first round only brings the filter to the state that the loop ends in.
    for index in range(-RATE, count):
        swell = math.sin(math.pi * 2 * index / count) ** 4
        level += (noise[index] - level) * (0.03 + 0.12 * swell)
        samples.append(level * (0.6 + 0.4 * swell))
    return samples[RATE:]


if __name__ == "__main__":
    minor = [[45, 52, 57, 60], [41, 48, 53, 57], [48, 55, 60, 64], [43, 50, 55, 59]]
    major = [[48, 55, 60, 64], [41, 48, 57, 60], [45, 52, 60, 64], [43, 50, 59, 62]]
    save("music/dusk.ogg", music_box(minor, [76, 0, 72, 69, 0, 72, 67, 72, 76, 74, 0, 0], 0.5), 0.4)
    save(
        "music/lamp.ogg", music_box(major, [76, 79, 76, 77, 0, 72, 76, 74, 72, 74, 0, 67], 0.4), 0.4
    )
    save("ambience/waves.ogg", waves(10), 0.35)
