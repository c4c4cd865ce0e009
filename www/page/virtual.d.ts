declare module "virtual:lessons" {
  const lessons: import("../lessons/lesson.ts").Lesson[];
  export default lessons;
}
