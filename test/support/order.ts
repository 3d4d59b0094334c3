import { BaseSequencer, type TestSpecification } from "vitest/node";

/**
 * Wine's rig is set up beside the first projects. The soak takes two minutes on any machine, and the short files of the
 * last projects fill them.
 */
const PROJECTS = ["linux", "mcp", "windows", "soak", "process", "mocked", "unit", "windows-alone"];
/** The folders of the files that take longest. */
const SLOW = /\/test\/(conformance|package|service|limits|server|tools)\//;
/**
 * These come when most others have ended. On a very busy machine the
 * product's own time limits cut short the search of a huge page and the OCR of a sheet's numbers.
 */
const LAST = /\/query\/(pages|sheet)\.linux\.test\.ts$/;

/** These start large programs. They run beside the soak, which leaves them room, and end before the last ones begin. */
const LARGE = /\/(e2e\/(jobs|files)|actions\/sheet|query\/documents|docs\/manual)\.linux\.test\.ts$/;

function rank({ project, moduleId }: TestSpecification) {
  if (LAST.test(moduleId)) return 2 * PROJECTS.length;
  if (LARGE.test(moduleId)) return 2 * PROJECTS.indexOf("soak");
  return 2 * PROJECTS.indexOf(project.name) + (SLOW.test(moduleId) ? 0 : 1);
}

/** Starts long files first, also in a new checkout, where vitest has no times from an earlier run. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
