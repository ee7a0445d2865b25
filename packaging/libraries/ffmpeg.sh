# The parts of FFmpeg that docs/file-formats.md promises, as options of its configure script.

ffmpeg_options() {
  local demuxers=aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,eac3,flac,flv,iff,loas,matroska,mov,mp3,mpc,mpc8,mpegps
  demuxers+=,mpegts,mxf,ogg,rm,shorten,tak,truehd,tta,w64,wav,wv
  demuxers+=,h264,hevc,m4v,mpegvideo  # which tell what a stream of an MPEG file holds
  local decoders='aac,aac_latm,ac3,alac,amrnb,amrwb,ape,cook,dca,dsd_*,dst,eac3,flac,gsm_ms,mlp,mp1float,mp2float'
  decoders+=',mp3float,mpc7,mpc8,nellymoser,opus,pcm_*,ra_144,ra_288,shorten,tak,truehd,tta,vorbis,wavpack'
  decoders+=,wmalossless,wmapro,wmav1,wmav2,wmavoice,adpcm_ima_qt,adpcm_ima_wav,adpcm_ms,adpcm_swf,adpcm_yamaha,speex
  # In some containers, only a decoder knows the size and the frame order of a picture that we copy.
  decoders+=,flv,h263,h264,hevc,mpeg1video,mpeg2video,mpeg4
  local parsers=aac,aac_latm,ac3,av1,cook,dca,flac,h263,h264,hevc,mlp,mpeg4video,mpegaudio,mpegvideo,opus,tak,vorbis
  parsers+=,amr,dvbsub,dvdsub,mjpeg,png,vc1,vp3,vp8,vp9
  printf '%s\n' --disable-everything --disable-autodetect --disable-programs --disable-doc --disable-debug \
    --disable-network --disable-avdevice --disable-avfilter --disable-swscale --disable-postproc --disable-x86asm \
    --optflags=-O1 --enable-zlib --enable-libmp3lame --enable-libopus --enable-libvorbis \
    --enable-demuxer="$demuxers" --enable-decoder="$decoders" --enable-parser="$parsers" \
    --enable-encoder=aac,alac,flac,libmp3lame,libopus,libvorbis,pcm_f32le,pcm_s16le,pcm_s24le \
    --enable-muxer=ipod,matroska,mov,mp3,mp4,ogg,opus,webm \
    --enable-bsf=aac_adtstoasc,extract_extradata,null,pgs_frame_merge,vp9_superframe
}
