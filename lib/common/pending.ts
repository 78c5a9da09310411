/** Questions sent to another worker, each waiting for the answer that carries its id. */
export class Pending<Answer> {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private count = 0;

  ask(send: (id: number) => void): Promise<Answer> {
    const id = ++this.count;
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      send(id);
    });
  }

  answer(id: number, answer: Answer): void {
    this.waiting.get(id)?.(answer);
    this.waiting.delete(id);
  }

  answerAll(answer: Answer): void {
    for (const id of [...this.waiting.keys()]) this.answer(id, answer);
  }
}
