// The sounds, made on the spot with Web Audio.
import { createSavedStore } from "../store.js";

/** It belongs to the device, not the account. */
export const soundsOn = createSavedStore("sounds", true);

/** A sound that cannot start within this time would only confuse. */
const LATE_MS = 300;

/** @typedef {{ hertz: number, at: number, seconds: number, volume: number, fallsTo?: number }} Tone */

/**
 * Wood on wood: a low thud under a short click.
 * @param {number} hertz
 * @returns {Tone[]}
 */
const knock = (hertz, at = 0) => [
  { hertz, at, seconds: 0.09, volume: 0.4, fallsTo: hertz / 2 },
  { hertz: hertz * 5, at, seconds: 0.025, volume: 0.12 },
];

/**
 * @param {number[]} notes In hertz.
 * @returns {Tone[]}
 */
const chime = (notes, gap = 0.11, seconds = 0.4) =>
  notes.map((hertz, index) => ({ hertz, at: index * gap, seconds, volume: 0.16 }));

const SOUNDS = {
  move: knock(300),
  capture: [...knock(420), ...knock(240, 0.07)],
  start: chime([440, 659]),
  won: chime([523, 659, 784, 1047]),
  lost: chime([392, 311, 262], 0.16),
  end: chime([440, 440], 0.16),
  lowTime: chime([988, 988, 988], 0.14, 0.09),
};

/** @type {AudioContext | undefined} */
let context;

/** A browser allows sound only once the page has been used, and some only if this is called during a gesture. */
export async function wakeSounds() {
  if (!soundsOn.get() || !navigator.userActivation?.hasBeenActive) return undefined;
  try {
    context ??= new AudioContext();
    if (context.state !== "running") await context.resume();
    return context;
  } catch {
    // The device has no sound.
    return undefined;
  }
}

/**
 * @param {AudioContext} audio
 * @param {Tone} tone
 */
function playTone(audio, { hertz, at, seconds, volume, fallsTo = hertz }) {
  const [start, end] = [audio.currentTime + at, audio.currentTime + at + seconds];
  const oscillator = new OscillatorNode(audio, { type: "triangle", frequency: hertz });
  oscillator.frequency.setValueAtTime(hertz, start).exponentialRampToValueAtTime(fallsTo, end);
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + 0.003).exponentialRampToValueAtTime(0.001, end);
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(start);
  oscillator.stop(end);
}

/** @param {keyof typeof SOUNDS} name */
export async function playSound(name) {
  const askedAt = performance.now();
  const audio = await wakeSounds();
  if (audio && performance.now() - askedAt < LATE_MS) for (const tone of SOUNDS[name]) playTone(audio, tone);
}
