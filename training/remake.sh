#!/bin/sh
# Remakes the shipped speech adapter, the guess at a name's language, and the fitting folder.
# docs/hearing.md says what it needs, and where the data comes from.
#
# usage: remake.sh DATA CORPORA KOKORO_VOICES WORK
# RESERVED may name, by its full path, a file of speakers to keep for testing.
# Set BFLOAT16=1 if the processor has such products. They make training over twice as fast.
set -eu
data=$(realpath "$1") corpora=$(realpath "$2") voices=$(realpath "$3") work=$(realpath -m "$4")
cd "$(dirname "$0")"

synthesise() {
    folder=$1
    shift
    python synthesise.py "$work/$folder" --data "$data" "$@"
}

adapt() {
    folder=$1 out=$2
    shift 2
    python adapt.py "$work/$folder" "$work/$out.npz" ${BFLOAT16:+--bfloat16} "$@"
}

# The first stage teaches names, spellings, digits and answers in many synthetic voices.
synthesise first --seed 101 --foreign 0 "kokoro:$voices/[ab]?_[a-m]*.bin=700"
synthesise first --seed 102 --foreign 0 piper:en_US-john-medium=6000 piper:en_GB-cori-high=500 \
    flite:slt=1600 flite:rms=800 flite:awb=600 flite:kal16=300 espeak:en-us=600
synthesise first --seed 103 --lines short "kokoro:$voices/[ab]?_[a-m]*.bin=220" \
    "kokoro:$voices/[c-z]?_*.bin=260" flite:awb=60 flite:rms=60 espeak:en-gb=60 espeak:en-029=60
adapt first first --steps 4900 --strength 0.8

# The second adds real voices, sentences and the world's names.
excerpts() {
    folder=$1
    shift
    python excerpts.py "$work/$folder" "$corpora" ${RESERVED:+--reserved "$RESERVED"} "$@"
}
excerpts second --seed 120 --each 45
synthesise second --seed 121 flite:slt=400 flite:rms=300 flite:awb=300 flite:kal16=200 \
    espeak:en-us=200
synthesise second --seed 122 --lines spelling flite:slt=100 flite:rms=100 flite:awb=100 \
    flite:kal16=60 piper:en_US-john-medium=200
synthesise second --seed 123 --lines name --foreign 0.85 piper:en_US-john-medium=1400
synthesise second --seed 124 --lines sentence piper:en_US-john-medium=400
synthesise second --seed 125 --lines name --foreign 0.9 "kokoro:$voices/[a-z]?_[a-mxy]*.bin=348"
synthesise second --seed 126 --lines name --foreign 0.9 "kokoro:$voices/[ab]?_[a-m]*.bin=280"
adapt second second --resume "$work/first.npz" --seed 3 --steps 2100 --strength 0.8

# The third restores the one-word answers, which the second has too few of.
synthesise third --seed 131 --lines short flite:slt=70 flite:rms=70 flite:awb=70 flite:kal16=40 \
    espeak:en-us=70 espeak:en-gb=50 piper:en_US-john-medium=60 \
    "kokoro:$voices/[a-z]?_[a-mxy]*.bin=70"
excerpts third --seed 132 --each 6 --words yes office mobile okay yeah sure
excerpts third --seed 133 --each 1 --words no
adapt third third --resume "$work/second.npz" --replay "$work/second" --seed 4 --steps 160 \
    --rate 2.5e-4

# The fourth has all the real speech, and new synthetic lines of every kind.
excerpts fourth --seed 140 --each 200
synthesise fourth --seed 141 --lines name --foreign 0.85 piper:en_US-john-medium=1500
synthesise fourth --seed 142 --lines name --foreign 0.9 "kokoro:$voices/[a-z]?_[a-mxy]*.bin=300"
synthesise fourth --seed 143 flite:slt=500 flite:rms=400 flite:awb=400 flite:kal16=200 \
    espeak:en-us=300
synthesise fourth --seed 144 --lines short flite:slt=150 flite:rms=150 flite:awb=150 \
    flite:kal16=80 espeak:en-us=150 espeak:en-gb=100 piper:en_US-john-medium=100
synthesise fourth --seed 145 piper:en_US-john-medium=1200
adapt fourth fourth --resume "$work/third.npz" --seed 5 --steps 2600

# The fifth adds to that many voices for the world's names, and those names inside sentences.
synthesise fourth --seed 146 --lines short "kokoro:$voices/[a-z]?_[a-mxy]*.bin=120"
excerpts fourth --seed 147 --each 6 --words yes office mobile okay yeah sure
synthesise fourth --seed 148 --lines name --foreign 0.9 "kokoro:$voices/[ab]?_[a-m]*.bin=1250"
synthesise fourth --seed 149 --lines name --foreign 0.9 "kokoro:$voices/[a-z]?_[a-mxy]*.bin=350"
synthesise fourth --seed 150 --foreign 0.3 "kokoro:$voices/[ab]?_[a-m]*.bin=230"
synthesise fourth --seed 151 --lines sentence --foreign 0.7 piper:en_US-john-medium=900
synthesise fourth --seed 152 --lines sentence flite:slt=200 flite:rms=200 flite:awb=200
synthesise fourth --seed 153 --lines sentence --foreign 0.8 \
    "kokoro:$voices/[a-z]?_[a-mxy]*.bin=130"
adapt fourth fifth --resume "$work/fourth.npz" --seed 6 --steps 3100 --rate 4e-4 --strength 0.5
cp "$work/fifth.npz" ../policies/moonshine-adapter.npz

python name_origins.py --data "$data"
python own_names.py --data "$data"
python callers.py "$work/callers" --data "$data" --seed 211 --answers piper:en_US-norman-medium \
    piper:en_US-norman-medium=120 "kokoro:$voices/[ab]?_[n-z]*.bin=80"
