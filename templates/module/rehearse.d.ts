// The types of a domain module, for your editor. Rehearse itself does not read this file.
declare module 'rehearse' {
    export type Value = null | boolean | number | string | Value[] | {
        [key: string]: Value;
    };
    type TypeName = 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
    /** A type's name, or a JSON Schema. A parameter is required unless it has `optional: true`. */
    export type Parameter = TypeName | {
        readonly type?: TypeName | readonly (TypeName | 'null')[];
        readonly optional?: boolean;
        readonly [keyword: string]: unknown;
    };
    type ValueOf<P> = P extends {
        enum: readonly (infer Choice)[];
    } ? Choice : P extends {
        type: 'array';
        items: infer Item;
    } ? ValueOf<Item>[] : P extends {
        type: infer Name;
    } ? ValueOf<Name> : P extends TypeName ? {
        string: string;
        number: number;
        integer: number;
        boolean: boolean;
        array: Value[];
        object: Record<string, Value>;
    }[P] : Value;
    /** The arguments that `run` gets, once they have been checked against `Parameters`. */
    export type Args<Parameters> = {
        -readonly [Name in keyof Parameters]: Parameters[Name] extends {
            optional: true;
        } ? ValueOf<Parameters[Name]> | undefined : ValueOf<Parameters[Name]>;
    };
    export interface CallContext {
        /** The task's date and time. Use it in place of the clock, so that episodes repeat. */
        now: Date;
        /** Aborted when the run is cancelled. */
        signal: AbortSignal;
    }
    export interface ToolDefinition<State, Parameters = Record<string, Parameter>> {
        description?: string;
        parameters?: Parameters & Record<string, Parameter>;
        /** Default: `read`. */
        effect?: 'read' | 'write' | 'irreversible' | 'transfer';
        /** Needs the customer's consent. Default: true for `irreversible` only. */
        confirm?: boolean;
        /** A successful call establishes who the customer is. A function decides from the result. */
        identifies?: boolean | ((result: Value) => boolean);
        /** May be used before that. */
        public?: boolean;
        /** Arguments of any type reach `run`, which checks them itself. Their names are still checked. */
        lenient?: boolean;
        /**
         * Edits `state` in place, and returns the result or a promise of it. To fail the call, throw an
         * `Error`: the caller sees its message, and the edits are undone.
         */
        run(state: State, args: Args<Parameters>, context: CallContext): unknown;
    }
    /** Tools by name. Each one's `args` are typed from its `parameters`. */
    export type Tools<State, All> = {
        [Name in keyof All]: ToolDefinition<State, All[Name]>;
    };
    /** An assertion may return this in place of true or false. Results show `detail` either way. */
    export interface Assertion {
        holds: boolean;
        detail: string;
    }
    /** For tasks to call, under `setup` or `expect.asserts`. Models never see it. */
    export type DomainFunction<State> = (state: State, args: any) => unknown;
    type AnyTools = Record<string, any>;
    export interface DomainDefinition<State, Agent = AnyTools, User = AnyTools> {
        /** The data that episodes start from. It must be JSON. */
        state: State;
        /** Makes a state from the data that a domain file gives in its place, as by filling in defaults. */
        load?(data: {
            [key: string]: Value;
        }): NoInfer<State>;
        tools?: Tools<NoInfer<State>, Agent>;
        user_tools?: Tools<NoInfer<State>, User>;
        functions?: Record<string, DomainFunction<NoInfer<State>>>;
        /** Runs after each successful call, to keep derived parts of the state in step. */
        sync?(state: NoInfer<State>): void;
        /** Paths, with `*` for any key, that grading leaves out or compares in any order. */
        compare?: {
            ignore?: readonly string[];
            unordered?: readonly string[];
        };
    }
    /** Gives a module's default export its types. It does nothing else. */
    export function defineDomain<State, const Agent, const User>(definition: DomainDefinition<State, Agent, User>): DomainDefinition<State, Agent, User>;
    /** The same for tools that stand in a file of their own: `defineTools<State>()({ … })`. */
    export function defineTools<State>(): <const All>(tools: Tools<State, All>) => Tools<State, All>;
}
