/** The process that holds a desktop object and its job. However it ends, Windows then ends all that is in the job. */
import { C, kernel32, user32 } from "../api/programs.js";
import { lastError } from "../ffi/bind.js";

const [name] = process.argv.slice(2);
const limits = Buffer.alloc(C["sizeof(JOBOBJECT_EXTENDED_LIMIT_INFORMATION)"]);
limits.writeUInt32LE(
  C.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
  C["offsetof(JOBOBJECT_EXTENDED_LIMIT_INFORMATION, BasicLimitInformation.LimitFlags)"],
);
const access = C.DESKTOP_READOBJECTS | C.DESKTOP_CREATEWINDOW | C.DESKTOP_WRITEOBJECTS;
const job = kernel32.CreateJobObjectW(null, name);
const made =
  job &&
  kernel32.SetInformationJobObject(job, C.JobObjectExtendedLimitInformation, limits, limits.length) &&
  user32.CreateDesktopW(name, null, null, 0, access, null);
process.send?.(made ? "" : `Windows error ${lastError()}`);
process.on("disconnect", () => process.exit());
