/** Takes from an environment all that would lead a program to X11. */
export const NO_X = { DISPLAY: undefined, XAUTHORITY: undefined, GDK_BACKEND: undefined, QT_QPA_PLATFORM: undefined };
