import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { withMasking } from "../../src/engine/desktops/masking.js";
import { TypedSecrets } from "../../src/engine/desktops/typed-secrets.js";
import { MASK, maskCodes } from "../../streams/codes.js";
import { NODE_TEXT_CHARS } from "../../streams/ports.js";

// The code is in braces. These messages are model-written, after the habits of real ones.
it.each([
  "Messages: {G-123456} is your Google verification code.",
  "{G-483920}",
  "Your WhatsApp code: {123-456}. Don't share it",
  "Signal: Your code is {123 456}",
  "Use {8841} to access your account",
  "{48213975} is your Microsoft account security code",
  "Your Apple Account Code is: {739201}. It expires in 10 minutes, at 14:35.",
  "Your code is {123456} 120 seconds left",
  "Steam Guard code: {F4K2X}",
  "Steam Guard code: {RTYKM}",
  "Slack confirmation code: {QXZ-BNM}",
  "{QXZ-BNM} is your Notion login code",
  "Your one-time password is {a8Kd93xP}",
  "Enter the code {WDJB-4JHT} on your device",
  "Your OTP is {4 8 2 9 1 7}",
  "Bank: {482917}",
  "Your security number is {482913}",
  "{482913} - confirm your phone number",
  "Tu número de seguridad es {482913}",
  "Your login code: {abcd-efgh}",
  "Your one-time password is {kqzmwp}",
  "Thanks.\n@example.com #{4829}",
  "OTP {482917} for Rs.2500.00 at SHOP on 12/03/2027. Call 1-800-555-0199 or +44 20 7946 0958",
  "Ihr Bestätigungscode lautet {482 917}",
  "Die mTAN für Ihre Überweisung von 1.250,00 € lautet {482917}",
  "Votre code de vérification est {48 29 17}",
  "Tu código es {482917}",
  "Sua senha de acesso: {4829}",
  "Il tuo codice è {482917}",
  "Twój kod to {482917}",
  "Din engångskod är {482917}",
  "Vahvistuskoodisi on {482917}",
  "Doğrulama kodunuz: {482917}",
  "Mã xác minh của bạn là {482917}",
  "Код для входа: {48291}. Списание 1500 руб",
  "【淘宝】验证码{482917},10分钟内有效",
  "您的驗證碼為{4829}",
  "認証コードは{４８２９１７}です",
  "[Web발신] 인증번호 [{482917}]를 입력해 주세요",
  "رمز التحقق هو {٤٨٢٩١٧}",
  "קוד האימות שלך הוא {482917}",
  "आपका ओटीपी {482917} है",
  "รหัสยืนยันของคุณคือ {482917}",
])("masks the code, and only that, in %j", (message) => {
  expect(maskCodes(message.replace(/[{}]/g, ""))).toBe(message.replace(/{.*}/, MASK));
});

it.each([
  "Meeting at 14:30 in room 1204",
  "You paid $1299.00, and have 125 000 points",
  "Copied 123456 files",
  "Order 48291736 has shipped, to arrive on 2027-03-09",
  "Flight LH1234 boards at gate B12",
  "Build failed with error code 0x80070005",
  "Visual Studio Code 2027 is ready: build 48291",
  "Code review requested on #4521",
  "New login on 2027-03-09 at 14:30",
  "Payment of 1500 EUR verified",
  "Missed call: +1 415 555 0199",
  "Battery: 15%",
  "Verification of build 20931 done. Status: FAILED",
  "Alice: code for PR 4821 is ready, commit a1b2c3d, python3 x86_64",
  "New login from Chrome on Win10 in 2026",
  "Your password is expired",
  "Unread: 1204",
  "Shopping for 2500 pins",
])("leaves %j as it is", (message) => {
  expect(maskCodes(message)).toBe(message);
});

it("ends on the longest text of a notification, whatever it repeats", () => {
  for (const unit of ["1", "1 ", "a-", "a1", "$1,", "+1 ", "@a.", "A", ": "]) {
    const text = `code ${unit.repeat(NODE_TEXT_CHARS)}`;
    expect(runInNewContext("maskCodes(text)", { maskCodes, text }, { timeout: 25_000 })).toMatch(/^code /);
  }
});

it("knows a code by its sender, but not by an editor's name", () => {
  expect(maskCodes("GitHub: 4829 for octocat", "Authenticator")).toBe(`GitHub: ${MASK} for octocat`);
  expect(maskCodes("Indexed 4829 symbols", "Code")).toBe("Indexed 4829 symbols");
});

it("masks the elements and text of a notification centre, and of no other window", async () => {
  const said = "Your code is 482917";
  const accessibility = { read: async () => ({ nodes: [{ name: said }] }), text: async () => said };
  const watcher = { window: (app) => ({ app }) };
  const through = (tellsCodes) =>
    withMasking(
      { accessibility, clipboard: {} },
      () => watcher,
      () => ({ notification_codes: tellsCodes }),
      new TypedSecrets(),
    ).accessibility;
  expect(await through(false).read("ShellExperienceHost")).toEqual({ nodes: [{ name: `Your code is ${MASK}` }] });
  expect(await through(false).text("plasmashell")).toBe(`Your code is ${MASK}`);
  expect(await through(false).text("mousepad")).toBe(said);
  expect(await through(true).text("plasmashell")).toBe(said);
});
