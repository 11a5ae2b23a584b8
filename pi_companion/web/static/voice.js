// Speech and tunes from this browser. Off until asked for, since the box may have a speaker of its own.

import { language } from "./words.js";

const STORED = "pi-companion-voice";
const VOLUME = 0.12;
const FADE_SECONDS = 0.01;
const RATE = 0.95;

const speech = window.speechSynthesis;
let isOn = false;
let audio, tune;

try {
  isOn = localStorage.getItem(STORED) === "on";
} catch {
  // Private windows may refuse storage; the choice then lasts for this visit.
}
speech?.getVoices(); // Starts loading them.

export const isVoiceOn = () => isOn;

export function setVoice(on) {
  isOn = on;
  hush();
  wake();
  try {
    localStorage.setItem(STORED, on ? "on" : "off");
  } catch {
    // As above.
  }
}

/** Browsers allow sound only after a tap or a key. */
function wake() {
  if (!isOn || !window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume();
}
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake);

const localVoices = () =>
  speech.getVoices().filter((voice) => voice.localService && voice.lang.toLowerCase().startsWith(language()));

/** A voice that speaks through the internet is never used. Some phones list none, and use their own. */
export const canSpeak = () => Boolean(speech) && (speech.getVoices().length === 0 || localVoices().length > 0);

export function hush() {
  speech?.cancel();
  tune?.stop();
  tune = null;
}

/** Cuts off the cue before it. */
export function play({ speech: text, notes = [] }) {
  hush();
  if (!isOn) return;
  if (notes.length && audio?.state === "running") sound(notes);
  if (!text || !canSpeak()) return;
  const utterance = new SpeechSynthesisUtterance(text);
  const voices = localVoices();
  const voice = voices.find((each) => each.default) ?? voices.find((each) => each.lang === navigator.language);
  Object.assign(utterance, { lang: language(), rate: RATE, voice: voice ?? voices[0] ?? null });
  speech.speak(utterance);
}

function sound(notes) {
  const oscillator = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio, { gain: 0 });
  oscillator.connect(volume).connect(audio.destination);
  let at = audio.currentTime;
  for (const [frequency, seconds] of notes) {
    if (frequency) {
      oscillator.frequency.setValueAtTime(frequency, at);
      volume.gain.setTargetAtTime(VOLUME, at, FADE_SECONDS);
      volume.gain.setTargetAtTime(0, at + seconds * 0.85, FADE_SECONDS);
    }
    at += seconds;
  }
  oscillator.start();
  oscillator.stop(at + FADE_SECONDS * 5);
  tune = oscillator;
}
