/** Which archive a client asks for, by its flags or by a tool. */
export interface ArchiveChoice {
  workspace?: string;
  /** In place of a workspace: the folder that holds the sessions. */
  dataDir?: string;
  session?: string;
  resume?: boolean;
}
