"""Plays drum parts on recorded kits, each time with another tuning, microphone balance and bus."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training import beats
from training.audio import RATE, Array, Random, find_files, read_native
from training.chance import log_uniform, pick, pick_weighted
from training.charts import CHARTS, chart_for
from training.effects import bell, compress, high_pass, low_pass, resampled, saturate
from training.notes import Note
from training.pools import CLIP

LONGEST_HIT = 2 * RATE
LAYERS = 6  # hits kept for each drum, from soft to loud

Hit = Array  # [(close, distant) microphones, channel, sample]
Kit = dict[int, list[list[Hit]]]  # by General MIDI note: several drums, each a list of hits


class Piece(NamedTuple):
    names: str  # pattern for the names that sample libraries give it
    level: float
    spread: float  # how far from the centre it may be panned


PIECES = {  # the first match wins
    beats.KICK: Piece(r"kick|bassdrum|(^|_)bd|hse_k|drum_bass|kdrum|^ks", 1.0, 0),
    beats.STICK: Piece(r"stick|rimclick|clap|^ss$|^rim$", 0.5, 0.1),
    beats.SNARE: Piece(r"snare(?!rest)|(^|_)s[nd](\d|_|$)|^s[ce]$", 1.0, 0.1),
    beats.LOW_TOM: Piece(r"tom.?(low|floor|[34])|floortom|lotom|^(ft|tl|tm2)$", 0.8, 0.6),
    beats.HIGH_TOM: Piece(r"tom(?!click)|^t[mh12]$", 0.7, 0.5),
    beats.OPEN_HAT: Piece(r"(hat|hh).*op|op.*hat|ohh|^h[ol]$", 0.3, 0.5),
    beats.CLOSED_HAT: Piece(r"hat.*(cl|pedal|foot)|clos.*hat|chh|^hh|^h[ct]$", 0.25, 0.5),
    beats.CRASH: Piece(r"crash(?!.*(ride|bell|bow))|china|splash|^cc$", 0.4, 0.7),
    beats.RIDE: Piece(r"ride|^rd|^rc$", 0.2, 0.6),
    beats.TAMBOURINE: Piece(r"tambourine|maraca|cowbell", 0.3, 0.6),
}
MULDJORD_CLOSE = {"Snare": "Snare_top", "HihatClosed": "Hihat", "HihatOpen": "Hihat"}
KIT_WEIGHTS = {
    "muldjord": 4.0,
    "gogodze": 3.0,
    "sonor": 2.0,
    "salamander": 3.5,
    "frankensnare": 6.0,
    "stargate": 3.0,
}  # a Hydrogen kit has 1


def read_hit(close: list[Path], distant: list[Path]) -> Hit:
    """Each list holds one file, or one for each channel."""
    pairs = [[read_native(path, LONGEST_HIT)[0] for path in paths] for paths in (close, distant)]
    length = min(audio.shape[1] for pair in pairs for audio in pair)
    hit = np.array([[pair[0][0, :length], pair[-1][-1, :length]] for pair in pairs])
    envelope = np.abs(hit).max((0, 1))
    return hit[..., max(int(np.argmax(envelope > 0.05 * envelope.max())) - 60, 0) :]


def assemble(drums: dict[str, list[Hit]]) -> Kit:
    kit: Kit = defaultdict(list)
    for name, hits in drums.items():
        pitch = next((pitch for pitch, piece in PIECES.items() if re.search(piece.names, name.lower())), None)
        if pitch:
            hits.sort(key=lambda hit: float(np.square(hit).sum()))
            kit[pitch].append([hits[round(i)] for i in np.linspace(len(hits) // 6, len(hits) - 1, LAYERS)])
    return dict(kit)


def muldjord_kit(folder: Path) -> Kit:
    drums = defaultdict(list)
    for path in find_files(folder, "**/Samples/*/*-AmbL.flac"):
        drum = path.parent.name
        close, left, right, room_right = (
            path.with_name(path.name.replace("AmbL", microphone))
            for microphone in (MULDJORD_CLOSE.get(drum, drum), "OHL", "OHR", "AmbR")
        )
        drums[drum].append(read_hit([close] if close.exists() else [left, right], [path, room_right]))
        drums[f"{drum} overhead"].append(read_hit([close] if close.exists() else [left, right], [left, right]))
    return assemble(drums)


def gogodze_kit(folder: Path) -> Kit:
    drums = defaultdict(list)
    for path in find_files(folder, "Samples/oh_mic/*.wav"):
        drum = path.name[:2]
        close = {"ks": "kick", "sc": "snare", "se": "snare", "ss": "snare"}.get(drum, "oh")
        paths = [folder / "Samples" / f"{microphone}_mic" / path.name for microphone in (close, "front", "side")]
        drums[drum].append(read_hit(paths[:1], paths[1:]))
    return assemble(drums)


def frankensnare_kit(folder: Path) -> Kit:
    """Snare drums only, some played with brushes."""
    drums = defaultdict(list)
    for path in find_files(folder, "Samples/[0-9]*/top/s[ns]_*_rr[12].flac"):
        drum, overhead = path.parents[1], path.parents[1] / "oh" / path.name
        drums[f"{'snare' if path.name.startswith('sn') else 'stick'} {drum.name}"].append(read_hit([path], [overhead]))
    return assemble(drums)


def mixed_down_kit(folder: Path, pattern: str = "*") -> Kit:
    """A kit with one file for each hit. Files whose names differ only in a last number or force are one drum."""
    drums = defaultdict(list)
    for path in find_files(folder, pattern):
        if path.suffix in (".wav", ".flac", ".aiff") and "Choke" not in path.name:
            drum = re.sub(r"_OH_.*|[-_ #]?(\d+|Hard(est)?|Med|Soft(est)?)$", "", path.stem)
            if any(re.search(piece.names, drum.lower()) for piece in PIECES.values()):
                drums[drum].append(read_hit([path], [path]))
    return assemble(drums)


def read_kits(sources: Path) -> dict[str, Kit]:
    folders = find_files(sources / "hydrogen-drumkits", "**/data/drumkits/*/")
    folders += find_files(sources / "sonic-pi-samples", "**/samples/")
    return {
        "muldjord": muldjord_kit(sources / "muldjordkit"),
        "gogodze": gogodze_kit(sources / "gogodze"),
        "sonor": mixed_down_kit(sources / "sonor/Samples"),
        "salamander": mixed_down_kit(sources / "salamander", "*_OH_*"),
        "frankensnare": frankensnare_kit(sources / "frankensnare"),
        "stargate": mixed_down_kit(sources / "stargate", "*/karoryfer/*/*"),
        **{folder.name: mixed_down_kit(folder) for folder in folders},
    }


def shell_resonance(seconds: Array, rng: Random) -> Array:
    """The ring of an undamped kick drum, which is easily taken for a bass note."""
    hertz = log_uniform(rng, 36, 75) * (1 + rng.uniform(0, 0.8) * np.exp(-seconds / rng.uniform(0.01, 0.06)))
    return np.asarray(np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * np.exp(-seconds / log_uniform(rng, 0.04, 0.25)))


def prepared_drum(hits: list[Hit], pitch: int, room: float, rng: Random) -> Array:
    """One drum as tuned, damped, miked and panned for one clip: [layer, channel, sample], each peaking at 1."""
    piece, is_shell = PIECES[pitch], PIECES[pitch].level >= 0.5
    length = LONGEST_HIT if pitch in (beats.CRASH, beats.RIDE, beats.OPEN_HAT) else RATE * 3 // 4
    layers = np.zeros((len(hits), 2, length), np.float32)
    for layer, (close, distant) in zip(layers, hits, strict=True):
        blend = close / (np.abs(close).max() + 1e-9) + distant * (room / (np.abs(distant).max() + 1e-9))
        layer[:, : blend.shape[1]] = blend[:, :length]
    seconds = np.arange(length) / RATE
    layers = resampled(layers, np.arange(length) * 2 ** (rng.normal(0, 2 if is_shell else 1) / 12))
    layers *= (1 - seconds / seconds[-1]) ** 0.5 * np.exp(-seconds * pick(rng, [0, 0, 0, 4, 12]) * is_shell)
    if pitch == beats.KICK:
        if rng.random() < 0.3:
            layers += rng.uniform(0.2, 0.8) * np.abs(layers).max() * shell_resonance(seconds, rng)
        layers = bell(layers, log_uniform(rng, 40, 130), rng.uniform(-4, 9))
        layers = low_pass(layers, log_uniform(rng, 300, 4000), 1) if rng.random() < 0.3 else layers
    elif is_shell:
        layers = bell(layers, log_uniform(rng, 130, 600), rng.uniform(-5, 8))
    else:
        layers = high_pass(layers, log_uniform(rng, 100, 1000))
    pan = rng.uniform(-piece.spread, piece.spread)
    return np.asarray(layers / (np.abs(layers).max((1, 2), keepdims=True) + 1e-9) * [[1 + pan], [1 - pan]], np.float32)


def play(notes: list[Note], kits: dict[str, Kit], rng: Random) -> Array:
    """[2, CLIP], mostly on one kit, with some pieces borrowed from the others."""
    out = np.zeros((2, CLIP + LONGEST_HIT), np.float32)
    weights = {name: KIT_WEIGHTS.get(name, 1) for name in kits}
    home, room, cymbal_level = pick_weighted(rng, weights), log_uniform(rng, 0.1, 1.5), rng.lognormal(0, 0.5)
    closings = [note.start for note in notes if note.pitch == beats.CLOSED_HAT]
    for pitch in sorted({note.pitch for note in notes} & PIECES.keys()):
        owners = {name: weight for name, weight in weights.items() if pitch in kits[name]}
        owner = home if home in owners and rng.random() < 0.6 else pick_weighted(rng, owners)
        layers = prepared_drum(pick(rng, kits[owner][pitch]), pitch, room, rng)
        level = PIECES[pitch].level * rng.lognormal(0, 0.4) * (cymbal_level if PIECES[pitch].level < 0.5 else 1)
        for note in (note for note in notes if note.pitch == pitch):
            hit = layers[int(np.clip(note.velocity / 127 * LAYERS + rng.normal(-0.3, 0.7), 0, LAYERS - 1))]
            if pitch == beats.OPEN_HAT and (later := [time for time in closings if time > note.start + 0.05]):
                hit = hit[:, : int((later[0] - note.start + 0.02) * RATE)]
            start = int(note.start * RATE)
            out[:, start : start + hit.shape[1]] += hit * float(level * (note.velocity / 127) ** 1.4)
    return out[:, :CLIP]


def played_drums(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(8)
    kits, grooves = read_kits(sources), beats.read_grooves(sources)
    for number in range(3 * CHARTS):
        audio = play(beats.drum_part(chart_for(number), grooves, rng), kits, rng)
        if rng.random() < 0.4:  # parallel compression, which brings up the room and the cymbals
            audio = audio + compress(audio, 0.8, log_uniform(rng, 0.02, 0.15)) * rng.uniform(0.5, 2)
        yield saturate(audio, rng.uniform(-10, 8))
