// Encoding detection, which runs in the host and so is tested through the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/lib/index.js";

/** Encodes `text` in a single-byte encoding, by inverting the platform's decoder. */
function encodeText(text, encoding) {
  const allBytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const characters = new TextDecoder(encoding).decode(allBytes);
  return Uint8Array.from(text, (character) => characters.indexOf(character));
}

async function readFile(...parts) {
  const bag = await open(new File(parts, "reviews.csv"));
  try {
    const { files, problems } = await bag.source();
    const texts = await bag.pluck("text").compute();
    return { texts, encoding: files[0].options.encoding, codes: problems.map(({ code }) => code) };
  } finally {
    await bag.close();
  }
}

const toCsv = (texts) => `rating,text\n${texts.map((text) => `5,"${text}"\n`).join("")}`;

for (const [language, encoding, texts] of [
  [
    "Polish",
    "windows-1250",
    [
      "Kawa jest świeża i pachnąca, na pewno kupię ją jeszcze raz",
      "Paczka przyszła późno, ale nie była uszkodzona",
      "Nie polecam tego sklepu, bo nie odpowiada na wiadomości",
    ],
  ],
  ["Czech", "windows-1250", ["Káva je čerstvá a velmi dobře voní", "Zboží přišlo pozdě, škoda"]],
  [
    "Turkish",
    "windows-1254",
    ["Kahve çok taze ve kokusu harika", "Sipariş geç geldi, kutu yırtıktı"],
  ],
  ["Russian", "windows-1251", ["Кофе свежий и хорошо пахнет", "Посылка пришла поздно, но целая"]],
  ["French", "windows-1252", ["Le thé est très parfumé", "Le colis est arrivé en retard, hélas"]],
  ["English", "windows-1252", ["Ît is the best of the teas in the shop", "Sent to Peña in a tin"]],
]) {
  test(`${language} text in ${encoding} is decoded`, async () => {
    assert.deepEqual((await readFile(encodeText(toCsv(texts), encoding))).texts, texts);
  });
}

test("UTF-8 with a truncated character stays UTF-8, and the character is reported", async () => {
  const texts = Array(6).fill("Le thé est très parfumé");
  assert.deepEqual(await readFile(toCsv(texts), "1,th", Uint8Array.of(0xc3), "\n"), {
    texts: [...texts, "th\ufffd"],
    encoding: "utf-8",
    codes: ["invalid-bytes"],
  });
});

test("a legacy character at the very end of a file is not truncated UTF-8", async () => {
  const { texts } = await readFile(encodeText("rating,text\n5,The best of the café", "latin1"));
  assert.deepEqual(texts, ["The best of the café"]);
});
