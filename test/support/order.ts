import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Wine's rig is set up beside the first projects. The last ones have short files, which keep every worker busy to the end. */
const PROJECTS = ["linux", "mcp", "windows", "process", "mocked", "unit", "soak"];
/** The folders of the files that take longest. */
const SLOW = /\/test\/(conformance|package|service|limits|server|tools)\//;

const rank = ({ project, moduleId }: TestSpecification) =>
  2 * PROJECTS.indexOf(project.name) + (SLOW.test(moduleId) ? 0 : 1);

/** Starts long files first, also in a new checkout, where vitest has no times from an earlier run. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
