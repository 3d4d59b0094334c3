/** The desktops' shells and file managers. They have started most programs, and outlive the closing of any of their windows. */
const SHELLS = /^(explorer(\.exe)?|plasmashell|nautilus|nemo|caja|thunar|pcmanfm(-qt)?|dolphin)$/i;
/** These can show a terminal in their own window. */
const WITH_TERMINAL = /^(nemo|dolphin)$/i;

/** `program` is the name of a process or an application. */
export const isShell = (program: string): boolean => SHELLS.test(program);

/** Whether an agent that descends from this program may be living in one of its windows. */
export const mayHostAgent = (program: string): boolean => !isShell(program) || WITH_TERMINAL.test(program);
