/** The built-in lessons, in order. Each is `public/lessons/<id>.py`. */

export interface CourseEntry {
  id: string;
  title: string;
  summary: string;
  minutes: number;
}

export const COURSE: CourseEntry[] = [
  {
    id: "first-load",
    title: "Your first incremental load",
    summary: "Land order files, load only the new ones, and keep a bad value without losing its row.",
    minutes: 30,
  },
  {
    id: "json-inference",
    title: "JSON, with an inferred schema",
    summary: "Let Auto Loader work out the columns, then steer it with filters, hints and real types.",
    minutes: 25,
  },
  {
    id: "two-ways",
    title: "Two ways to skip what is loaded",
    summary: "Measure what a full reload costs, then compare COPY INTO with Auto Loader.",
    minutes: 35,
  },
  {
    id: "schema-evolution",
    title: "Schema evolution and streams that stay on",
    summary: "Send the same drifting files through all five modes, and keep a stream running.",
    minutes: 40,
  },
  {
    id: "break-it",
    title: "Break it: exactly once under failure",
    summary: "Crash a load at every step, then make the four mistakes that no checkpoint can save you from.",
    minutes: 35,
  },
  {
    id: "bronze-to-silver",
    title: "From bronze to silver",
    summary: "Repair, quarantine, deduplicate and merge, then prove that no row went missing.",
    minutes: 40,
  },
];

export const lessonPath = (id: string): string => `/lesson/?id=${encodeURIComponent(id)}`;
