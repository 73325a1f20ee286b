#!/bin/sh
# Writes the films of proofs.yaml with the ffmpeg program: a square that slides over grey, with one fault each.
set -eu
cd "$(dirname "$0")"

tagged=out_color_matrix=bt709,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv

# film NAME PICTURE [VOLUME [COLOUR]]
film() {
	ffmpeg -v error -y -filter_complex "color=0x7f7f7f:32x32:r=10:d=1.2[grey]; color=blue:8x8:r=10:d=1.2[square];
		[grey][square]$2,scale=${4:-$tagged},format=yuv420p; sine=440:r=8000:d=1.2,volume=${3:-1}" \
		-b:a 8k -bsf:v filter_units=remove_types=6 -bitexact -movflags faststart "$1.mp4"
}

slide="overlay=x=t*20:y=12"
blink="t=fill:enable='mod(n,2)'"
film sound "$slide"
film untagged "$slide" 1 32:32
film blank "$slide:enable='lt(t,0.9)'"
film frozen "overlay=12:12"
film silent "$slide" 0
film loud "$slide" 32
film short "$slide" 1,atrim=0:0.5
ffmpeg -v error -y -filter_complex "sine=100:r=8000:d=0.2,volume=9" -bitexact flat.wav
ffmpeg -v error -y -filter_complex "sine=100:r=8000:d=0.2,volume=7" -bitexact round.wav
film flashing "$slide,drawbox=0:0:32:10:white:$blink"
film red "$slide,drawbox=0:0:32:10:red:$blink"
head -c "$(($(wc -c <sound.mp4) - 400))" sound.mp4 >cut.mp4
