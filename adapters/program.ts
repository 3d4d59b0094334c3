/** What `startProgram` takes and gives, on every system. */

/** Another user's credentials. They go to the system call, and nowhere else. */
export interface Logon {
  user: string;
  domain: string;
  password: string;
  /** `network`: they count only towards other machines. */
  profile: "none" | "load" | "network";
  /** The program gets our user's environment, not that user's. */
  inherits: boolean;
}

export interface CommandLine {
  /** A show command, such as 0 for hidden. */
  show: number;
  logon?: Logon;
}

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  /** On Windows it only names the desktop: the program gets the user's, from the system. */
  env: NodeJS.ProcessEnv;
  /** Further folders in which `command` is looked for, written as a PATH. */
  path?: string;
  /** On Windows, `command` is then a whole command line. */
  line?: CommandLine;
  /** `command` may also be a name in the desktop's menu of programs. */
  fromMenu?: boolean;
  /** It may also be what the desktop opens by its own choice of a program: a document, a folder or an address. */
  opens?: boolean;
  /** A browser that is given no profile gets one below this folder. */
  profiles?: string;
}

/** What tells a program's windows where it hands its request to another process. */
export interface Likeness {
  /** The name of the executable, without its folder and `.exe`. */
  app?: string;
  /** Its name in the menu, with which titles end. */
  name?: string;
  /** The name of the document or folder, which a title holds. */
  document?: string;
}

export interface Running {
  pid: number;
  like: Likeness;
  /** Its exit code, or the signal that ended it. */
  ended: Promise<number | string>;
  /** Ends our watch over it, and with that the meaning of `ended`. The program goes on. */
  forget(): void;
}
