// What test_web.py does inside the browser. Pictures go back as data URLs.

const SIDE = 64;
const BACKGROUND = [0.2, 0.4, 0.6, 1];
const canvas = document.querySelector("canvas");
let gallery, host, gl;

const load = async (path, options) => (await import(path)).default(options);
const bytesOf = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());

// Waits for what the page is drawing, and then for what it draws next.
export async function settle() {
  const context = canvas.getContext("webgl2");
  for (let turn = 0; turn < 3; ++turn) {
    await new Promise(requestAnimationFrame);
    const fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
    context.flush();
    while (context.clientWaitSync(fence, 0, 0) === context.TIMEOUT_EXPIRED) await new Promise(requestAnimationFrame);
  }
}

export function loseContext() {
  const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  canvas.addEventListener("webglcontextlost", () => setTimeout(() => control.restoreContext(), 300));
  window.lost = true;
  control.loseContext();
}

export async function checkHashes(pins, names) {
  const lines = [];
  const program = await load("/bin/mote_web_hashes.js", { print: (line) => lines.push(line) });
  program.FS.writeFile("pins", pins);
  for (const name of names) program.FS.writeFile(`${name}.mote`, await bytesOf(`/site/effects/${name}.mote`));
  return [program.callMain(["pins", "."]), lines];
}

function check(message) {
  if (message) throw new Error(gallery.UTF8ToString(message));
}

export async function startGallery(width, height) {
  Object.assign(canvas, { width, height });
  gallery = await load("/site/mote.js");
  check(gallery._gallery_start());
  gl = canvas.getContext("webgl2");
}

// With its particles, and without.
export async function drawEffect(name, steps, daylight, yaw, pitch) {
  const bytes = await bytesOf(`/site/effects/${name}.mote`);
  const inbox = gallery._gallery_inbox(bytes.length);
  gallery.HEAPU8.set(bytes, inbox);
  check(gallery._gallery_open());
  while (steps--) gallery._gallery_update(1 / 60);
  const shoot = () => {
    check(gallery._gallery_draw(canvas.width, canvas.height, yaw, pitch, 1, daylight));
    if (gl.getError()) throw new Error("GL has an error");
    return canvas.toDataURL();
  };
  const whole = shoot();
  gl.drawArraysInstanced = gl.drawElements = () => {}; // the stage itself uses neither
  const empty = shoot();
  delete gl.drawArraysInstanced;
  delete gl.drawElements;
  return [whole, empty];
}

function callHost(name, types, values) {
  const message = host.ccall(name, "string", types, values);
  const error = gl.getError();
  if (message || error) throw new Error(`${name}: ${message || error}`);
}

// It has a number, by which the renderer can be given it.
function sharedTexture() {
  const texture = gl.createTexture();
  texture.name = host.GL.getNewId(host.GL.textures);
  host.GL.textures[texture.name] = texture;
  return texture;
}

function emptyProgram() {
  const program = gl.createProgram();
  for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, "void main() {}");
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

export async function startHost(attributes) {
  canvas.width = canvas.height = SIDE;
  host = await load("/bin/mote_web_host.js");
  gl = canvas.getContext("webgl2", attributes);
  host.GL.makeContextCurrent(host.GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: false }));
  const effect = await bytesOf(`/host.mote?${Math.random()}`);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  callHost("host_start", ["array", "number"], [effect, effect.length]);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
}

export async function outliveLoss() {
  const next = (name) => new Promise((done) => canvas.addEventListener(name, done, { once: true }));
  const control = gl.getExtension("WEBGL_lose_context");
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  control.loseContext();
  host.ccall("host_draw", "string", ["number"], [0]); // before the game has heard
  await next("webglcontextlost");
  host.ccall("host_stop");
  while (gl.getError());
  setTimeout(() => control.restoreContext());
  await next("webglcontextrestored");
  callHost("host_restart", [], []);
}

export function samples() {
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return gl.getParameter(gl.SAMPLES);
}

// Opaque, and with the top row first.
function readPicture() {
  const image = new ImageData(SIDE, SIDE);
  for (let row = 0; row < SIDE; ++row)
    gl.readPixels(0, SIDE - 1 - row, SIDE, 1, gl.RGBA, gl.UNSIGNED_BYTE, image.data, 4 * SIDE * row);
  for (let at = 3; at < image.data.length; at += 4) image.data[at] = 255;
  const copy = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  copy.getContext("2d").putImageData(image, 0, 0);
  return copy.toDataURL();
}

function clear() {
  gl.clearColor(...BACKGROUND);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

export function drawToCanvas() {
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  clear();
  callHost("host_draw", ["number"], [0]);
  return readPicture();
}

// Returns the picture in each of so many draw buffers.
export function drawToFramebuffer(count, act = (draw) => draw()) {
  const buffers = Array.from({ length: count }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  for (const attachment of [...buffers, gl.DEPTH_ATTACHMENT]) {
    const storage = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
    gl.renderbufferStorage(gl.RENDERBUFFER, attachment === gl.DEPTH_ATTACHMENT ? gl.DEPTH_COMPONENT24 : gl.RGBA8, SIDE, SIDE);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, storage);
  }
  gl.drawBuffers(buffers);
  clear();
  act(() => callHost("host_draw", ["number"], [0]));
  return buffers.map((buffer) => {
    gl.readBuffer(buffer);
    return readPicture();
  });
}

// Objects are told apart by their places in `objects`.
function stateOf(extensions, objects) {
  const wanted = [
    "BLEND.*", "COLOR_WRITEMASK", "DEPTH_(TEST|FUNC|WRITEMASK|CLAMP_EXT)", "DRAW_BUFFER[01]", "UNPACK_.*", "VIEWPORT",
    "CLIP_DISTANCE0_WEBGL", "ACTIVE_TEXTURE", "CURRENT_PROGRAM", "RASTERIZER_DISCARD",
    "CULL_FACE", "SCISSOR_TEST", "(.*ARRAY.*|FRAMEBUFFER|SAMPLER|PIXEL_UNPACK_BUFFER)_BINDING", "TEXTURE_BINDING_2D"];
  const pattern = new RegExp(`^(?!VERTEX_ATTRIB)(${wanted.join("|")})$`);
  const state = {};
  for (const owner of [gl, ...extensions]) {
    for (const name in owner) {
      const value = pattern.test(name) ? gl.getParameter(owner[name]) : undefined;
      if (value && !objects.includes(value) && String(value).startsWith("[object")) objects.push(value);
      if (value !== undefined) state[name] = `${value} ${objects.indexOf(value)}`;
    }
  }
  return state;
}

export function drawInAwkwardState() {
  const [clamp, planes] = ["EXT_depth_clamp", "WEBGL_clip_cull_distance"].map((name) => gl.getExtension(name));
  const extensions = [clamp, planes].filter(Boolean);
  const objects = [];
  let before, after;
  const pictures = drawToFramebuffer(2, (draw) => {
    for (const name of [gl.CULL_FACE, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD]) gl.enable(name);
    if (clamp) gl.enable(clamp.DEPTH_CLAMP_EXT);
    if (planes) gl.enable(planes.CLIP_DISTANCE0_WEBGL);
    for (const name of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_SKIP_ROWS]) gl.pixelStorei(name, 1);
    gl.scissor(0, 0, 1, 1);
    gl.colorMask(false, true, false, true);
    gl.blendEquation(gl.MIN);
    gl.depthFunc(gl.NEVER);
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindSampler(0, gl.createSampler());
    gl.useProgram(emptyProgram());
    for (const target of [gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER, gl.PIXEL_UNPACK_BUFFER])
      gl.bindBuffer(target, gl.createBuffer());
    before = stateOf(extensions, objects);
    draw();
    after = stateOf(extensions, objects);
  });
  return [before, after, ...pictures];
}

// Of yellow, and with the filters that a new texture has.
function makeTexture(kind) {
  const texture = sharedTexture();
  const texels = Array.from({ length: 64 }, (_, index) => (index % 4 === 2 ? 0 : 1));
  const bytes = Uint8Array.from(texels, (part) => 255 * part);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  if (kind === "immutable") {
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4, 4);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  } else if (kind === "compressed") {
    const format = gl.getExtension("WEBGL_compressed_texture_s3tc").COMPRESSED_RGB_S3TC_DXT1_EXT;
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Uint16Array.of(0xffe0, 0, 0, 0));
  } else if (kind === "floats") {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 4, 4, 0, gl.RGBA, gl.FLOAT, Float32Array.from(texels));
  } else {
    gl.texImage2D(gl.TEXTURE_2D, 0, kind === "srgb" ? gl.SRGB8_ALPHA8 : gl.RGBA8, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  }
  if (kind === "mipmaps") gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}

// Returns the middle pixel.
export function drawTextured(kind, shaded) {
  callHost("host_set_texture", ["string", "number"], ["own.png", makeTexture(kind).name]);
  const map = sharedTexture();
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, map);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.DEPTH_COMPONENT32F, 1, 1, 1, 0, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array.of(0.25));
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  clear();
  callHost("host_draw", ["number"], [shaded ? map.name : 0]);
  const pixel = new Uint8Array(4);
  gl.readPixels(SIDE / 2, SIDE / 2, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.slice(0, 3)];
}
