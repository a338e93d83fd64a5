"""The sound effects, from sine waves and noise, and the wireless, which is espeak-ng behind some static."""

import io
import struct
import subprocess
import wave
from math import exp, pi, sin
from random import Random

RATE = 22050
noise = Random(1)

FORECASTS = {
    "forecast": "Here is the forecast for Saltmouth. Fog, thickening. Tide, turning.",
    "boats": "Six boats are still at sea. They will steer by the lighthouse, as usual.",
    "all-home": "All boats are in. That is the end of the forecast. Good night.",
}


def tone(seconds, level):
    return [level(step / RATE) for step in range(round(seconds * RATE))]


def struck(seconds, pitch, partials):
    return tone(seconds, lambda t: sum(
        sin(2 * pi * pitch * ratio * t) * exp(-t * (3 + ratio * 1.5) / seconds) / (1 + ratio) for ratio in partials))


def spoken(words):
    speech = subprocess.run(["espeak-ng", "-v", "en-gb-x-rp", "-s", "165", "--stdout", words], capture_output=True, check=True)
    samples = [sample / 32768 for sample, in struct.iter_unpack("<h", speech.stdout[44:])]
    return [now - 0.8 * before + noise.uniform(-0.006, 0.006) for before, now in zip(samples, samples[1:])]


def ogg(samples):
    loudest, file = max(map(abs, samples)), io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes(b"".join(struct.pack("<h", round(sample / loudest * 16000)) for sample in samples))
    encoder = ["oggenc", "--quiet", "--quality=0", "--serial=1", "-"]
    return subprocess.run(encoder, input=file.getvalue(), capture_output=True, check=True).stdout


def clips():
    yield "sounds/bell", ogg(struck(2.6, 330, [0.5, 1, 1.2, 1.5, 2, 2.7]))
    yield "sounds/coin", ogg(struck(0.09, 1320, [1, 2.4]) + struck(0.4, 1760, [1, 2.4]))
    yield "sounds/strike", ogg(tone(0.9, lambda t: noise.uniform(-1, 1) * (exp(-t * 40) + t * 3 * exp(-t * 7))))
    yield "sounds/cough", ogg(tone(0.6, lambda t: (sin(2 * pi * 70 * t) + noise.uniform(-0.4, 0.4)) * exp(-(t % 0.3) * 18)))
    for name, words in FORECASTS.items():
        yield f"voices/{name}", ogg(spoken(words))
