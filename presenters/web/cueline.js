// What a page needs for a game with Cueline. It runs after miniquad's gl.js, and before load().
"use strict";

{
  // Rhai's dependencies link wasm-bindgen's glue, which nothing calls. It still has to be supplied.
  const unused = new Proxy({}, { get: (_, name) => () => { throw new Error(`${name} was called`); } });
  importObject.__wbindgen_placeholder__ = importObject.__wbindgen_externref_xform__ = unused;

  // The wasm mixes all sound. A timer keeps this many seconds of it queued, a block at a time.
  const AHEAD = 0.15, BLOCK_FRAMES = 1024;
  let context, queuedUntil = 0, droppedUntil = 0;

  const mix = () => {
    // Mixing may grow the memory, which gives it a new buffer.
    const address = wasm_exports.cueline_mix(BLOCK_FRAMES) >>> 0;
    return new Float32Array(wasm_memory.buffer, address, 2 * BLOCK_FRAMES);
  };

  const queueBlock = () => {
    const samples = mix(), buffer = context.createBuffer(2, BLOCK_FRAMES, context.sampleRate);
    for (const channel of [0, 1]) {
      const out = buffer.getChannelData(channel);
      for (let frame = 0; frame < BLOCK_FRAMES; frame++) out[frame] = samples[2 * frame + channel];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(queuedUntil);
    queuedUntil += buffer.duration;
  };

  const feed = () => {
    // A hidden page gets no frames, so its sound waits with the game.
    if (document.hidden) return;
    if (context.state == "running") {
      queuedUntil = Math.max(queuedUntil, context.currentTime);
      while (queuedUntil < context.currentTime + AHEAD) queueBlock();
    } else {
      // Until the browser allows sound, clips play out unheard, since lines wait for their ends.
      const now = performance.now() / 1000;
      droppedUntil = Math.max(droppedUntil, now - AHEAD);
      for (; droppedUntil < now; droppedUntil += BLOCK_FRAMES / context.sampleRate) mix();
    }
  };

  importObject.env.cueline_open_audio = () => {
    if (!window.AudioContext) return 0;
    if (!context) {
      context = new AudioContext();
      // A browser allows sound only once the player has done something.
      for (const gesture of ["mousedown", "touchend", "keydown"]) {
        addEventListener(gesture, () => context.resume(), true);
      }
      setInterval(feed, 25);
    }
    return context.sampleRate;
  };
}
