// The page's half of browser.rs. A story's text reaches the document only as a title or as textContent.
"use strict";

{
  const status = document.getElementById("status");
  const fail = message => {
    status.textContent = `This story cannot be played here: ${message}`;
    status.hidden = false;
  };

  // The content of a data block, which is gzip in base64.
  const unpack = async id => {
    const block = document.getElementById(id), text = atob(block.textContent);
    block.remove();
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  };

  let story, answer;
  const functions = {
    story: () => { const bytes = story; story = null; return bytes; },
    read: key => localStorage.getItem(key),
    write: (key, text) => localStorage.setItem(key, text),
    download: (name, text) => {
      // With a type of text, some browsers add .txt to the name.
      const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href: url, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60000);
    },
    prompt: question => prompt(question),
    title: title => { document.title = title; },
    can_fill_screen: () => document.fullscreenEnabled ? "yes" : null,
    fail,
  };

  const text = (address, length) => new TextDecoder().decode(new Uint8Array(wasm_memory.buffer, address >>> 0, length));
  importObject.env.page_call = (name, nameLength, first, firstLength, second, secondLength) => {
    try {
      const result = functions[text(name, nameLength)](text(first, firstLength), text(second, secondLength));
      answer = typeof result == "string" ? new TextEncoder().encode(result) : result;
      return answer?.length ?? -1;
    } catch (error) {
      answer = new TextEncoder().encode(error.message);
      return -2 - answer.length;
    }
  };
  importObject.env.page_take = address => {
    new Uint8Array(wasm_memory.buffer).set(answer, address >>> 0);
    answer = null;
  };

  const start = async () => {
    if (!document.createElement("canvas").getContext("webgl")) throw new Error("the browser has no WebGL");
    const [wasm, bundle] = await Promise.all([unpack("player"), unpack("story")]);
    story = bundle;
    status.hidden = true;
    canvas.focus();
    load(URL.createObjectURL(new Blob([wasm], { type: "application/wasm" })));
  };
  addEventListener("error", event => event.error instanceof WebAssembly.RuntimeError && fail(event.message));
  start().catch(error => fail(error.message));
}
