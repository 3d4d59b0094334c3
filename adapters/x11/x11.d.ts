/** The part of the `x11` package that we use. */
declare module "x11" {
  import type { EventEmitter } from "node:events";
  import type { Socket } from "node:net";

  /** Returning true marks an error as handled. */
  export type Callback<T> = (error: Error | null | undefined, value: T) => unknown;

  export interface Property {
    /** It is 0 if there is no such property. */
    type: number;
    format: number;
    bytesAfter: number;
    data: Buffer;
  }

  type Values = Record<string, number>;
  type Place = [x: number, y: number];
  type Size = [width: number, height: number];

  /** Each core request, with its arguments and its reply. */
  export interface Requests {
    ChangeProperty(
      mode: number,
      window: number,
      name: number,
      type: number,
      bits: number,
      data: Buffer | number[],
    ): void;
    ChangeWindowAttributes(window: number, values: Values): void;
    ChangeGC(context: number, values: Values): void;
    ClearArea(window: number, x: number, y: number, width: number, height: number, exposures: number): void;
    CloseFont(font: number): void;
    ConfigureWindow(window: number, values: Values): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): void;
    CreateGC(context: number, drawable: number, values: Values): void;
    CreatePixmap(pixmap: number, drawable: number, depth: number, width: number, height: number): void;
    CreateWindow(id: number, parent: number, ...rest: [...Place, ...Size, ...unknown[]]): void;
    DeleteProperty(window: number, name: number): void;
    FreeGC(context: number): void;
    FreePixmap(pixmap: number): void;
    GetAtomName(atom: number): string;
    GetGeometry(drawable: number): {
      depth: number;
      xPos: number;
      yPos: number;
      width: number;
      height: number;
      borderWidth: number;
    };
    GetImage(
      format: number,
      from: number,
      ...rest: [...Place, ...Size, planes: number]
    ): { depth: number; data: Buffer };
    GetInputFocus(): { focus: number };
    GetModifierMapping(): number[][];
    GetPointerMapping(): number[];
    GetProperty(remove: number, window: number, name: number, type: number, offset: number, words: number): Property;
    GetSelectionOwner(selection: number): number;
    GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
    GrabKeyboard(window: number, ownerEvents: number, time: number, pointerMode: number, keyboardMode: number): number;
    GrabServer(): void;
    ImageText8(drawable: number, context: number, x: number, y: number, text: string): void;
    InternAtom(onlyIfExists: boolean, name: string): number;
    MapWindow(window: number): void;
    OpenFont(font: number, name: string): void;
    PolyFillRectangle(drawable: number, context: number, rectangles: number[]): void;
    PutImage(
      format: number,
      to: number,
      context: number,
      ...rest: [...Size, ...Place, pad: number, depth: number, data: Buffer]
    ): void;
    QueryExtension(name: string): { present: number; majorOpcode: number };
    QueryPointer(window: number): { child: number; rootX: number; rootY: number; keyMask: number };
    QueryTree(window: number): { parent: number; children: number[] };
    SendEvent(destination: number, propagate: number, mask: number, event: object): void;
    SetInputFocus(window: number, revertTo: number): void;
    SetSelectionOwner(owner: number, selection: number, time: number): void;
    TranslateCoordinates(from: number, to: number, ...at: Place): { child: number; destX: number; destY: number };
    UngrabServer(): void;
    UnmapWindow(window: number): void;
  }

  /** `seq`: the latest request of ours that the server had begun. */
  export interface RawEvent {
    seq: number;
    detail: number;
  }

  export interface Events {
    ClientMessage: { wid: number; message_type: number; data: number[] };
    /** `wid1` changed; `wid` is where we listen. */
    ConfigureNotify: { wid: number; wid1: number };
    DamageNotify: { damage: number; area: { x: number; y: number; w: number; h: number } };
    DestroyNotify: { wid: number };
    FocusIn: { wid: number };
    FocusOut: { wid: number };
    MapNotify: { wid: number };
    /** `state` is 1 when it was deleted. */
    PropertyNotify: { wid: number; atom: number; time: number; state: number };
    ReparentNotify: { wid: number };
    SelectionClear: { time: number; selection: number };
    SelectionNotify: { time: number; requestor: number; target: number; property: number };
    SelectionRequest: { time: number; requestor: number; selection: number; target: number; property: number };
    UnmapNotify: { wid: number };
    XIRawButtonPress: RawEvent;
    XIRawKeyPress: RawEvent;
    XIRawMotion: RawEvent;
  }
  export type XEvent = { [Name in keyof Events]: { name: Name } & Events[Name] }[keyof Events];

  export interface KeyboardState {
    baseMods: number;
    latchedMods: number;
    lockedMods: number;
    group: number;
    lockedGroup: number;
  }

  export interface Extensions {
    composite: {
      majorOpcode: number;
      RedirectWindow(window: number, update: number): void;
      NameWindowPixmap(window: number, pixmap: number): void;
    };
    damage: { Create(damage: number, drawable: number, level: number): void; Destroy(damage: number): void };
    fixes: { GetCursorImageAndName(done: Callback<{ cursorName: string }>): void };
    record: {
      CS: { AllClients: number };
      Category: { StartOfData: number };
      CreateContext(context: number, header: number, clients: number[], ranges: object[]): void;
      EnableContext(
        context: number,
        onData: (reply: { category: number; data: Buffer }) => void,
        onEnd: Callback<unknown>,
      ): void;
    };
    res: { QueryClientIds(specs: { client: number; mask: number }[], done: Callback<{ value: number[] }[]>): void };
    "screen-saver": { QueryInfo(drawable: number, done: Callback<{ idle: number }>): void };
    shape: {
      Rectangles(operation: number, kind: number, window: number, x: number, y: number, all: number[][]): void;
      Mask(operation: number, kind: number, window: number, x: number, y: number, bitmap: number): void;
    };
    xinput: {
      AllMasterDevices: number;
      XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void;
    };
    xkb: {
      majorOpcode: number;
      UseCoreKbd: number;
      GetState(device: number, done: Callback<KeyboardState>): void;
      LatchLockState(
        ...args: [device: number, affect: number, locks: number, lockGroup: boolean, group: number, ...latches: 0[]]
      ): void;
    };
    xtest: { FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void };
  }

  export interface Client extends EventEmitter {
    stream?: Socket;
    screenNum: string | number;
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    seq_num: number;
    replies: Record<number, [unpack: ((body: Buffer, detail: number) => unknown) | undefined, done: Callback<never>]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
    AllocID(): number;
    GetInputFocus(done: Callback<unknown>): void;
    ReleaseID(id: number): void;
    require<Name extends keyof Extensions>(name: Name, done: Callback<Extensions[Name]>): void;
  }

  export interface Display {
    client: Client;
    screen: { root: number }[];
    resource_mask: number;
  }

  const x11: {
    createClient(options: object, done: Callback<Display>): Client;
    parseDisplay(name: string): { host: string; displayNum: string };
    eventMask: Record<
      "FocusChange" | "PropertyChange" | "StructureNotify" | "SubstructureNotify" | "SubstructureRedirect",
      number
    >;
    keySyms: Record<string, { code: number; description?: string | null }>;
  };
  export default x11;
}
