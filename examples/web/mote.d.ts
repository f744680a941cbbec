// The module that Emscripten makes of main.cpp. A `Text` is the address of a C string, or 0.
type Text = number;

export interface Gallery {
  HEAPU8: Uint8Array;
  UTF8ToString(text: Text): string;
  _gallery_start(): Text;
  _gallery_inbox(bytes: number): number;
  _gallery_open(): Text;
  _gallery_replay(): void;
  _gallery_update(seconds: number): void;
  _gallery_draw(width: number, height: number, yaw: number, pitch: number, zoom: number, day: number): Text;
  _gallery_particles(): number;
  _gallery_draw_calls(): number;
  _gallery_param_name(index: number): Text;
  _gallery_param_range(index: number, part: number): number;
  _gallery_set_param(index: number, value: number): void;
  _gallery_trigger_name(index: number): Text;
  _gallery_trigger(index: number): void;
}

export default function load(): Promise<Gallery>;
