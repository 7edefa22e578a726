import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { change, fetchItems, useLoad } from "../parts/data.ts";
import { Action, confirm } from "../parts/dialogs.tsx";
import { moment } from "../parts/format.ts";
import { List, Loaded } from "../parts/lists.tsx";
import { Composer } from "./composer.tsx";
import { keptRemark, remarkSlot } from "./drafts.ts";
import { SAME_FILE } from "./outdated.ts";

interface Comment {
  id: string;
  body: string | null;
  author: string;
  createdAt: string;
  editedAt: string | null;
  editable: boolean;
}

interface Thread {
  id: string;
  resolvedBy: string | null;
  resolvable: boolean;
  comments: { nodes: Comment[]; pageInfo: { hasNextPage: boolean } };
}

const COMMENT = "id body author createdAt editedAt editable";
const THREAD = `id resolvedBy resolvable comments { nodes { ${COMMENT} } pageInfo { hasNextPage } }`;
const ADD = `mutation ($path: String!, $id: ID!, $body: String!) { ${SAME_FILE} addComment(path: $path, body: $body) { id } }`;
const REPLY = "mutation ($id: ID!, $body: String!) { replyToComment(id: $id, body: $body) { id } }";
const EDIT = "mutation ($id: ID!, $body: String!) { editComment(id: $id, body: $body) { id } }";
const DELETE = "mutation ($id: ID!) { deleteComment(id: $id) }";
const RESOLVE =
  "mutation ($id: ID!, $resolved: Boolean!) { resolveThread(id: $id, resolved: $resolved) { id } }";

/** Whether a composer is open. It starts so if it has text from before a reload. */
function useComposing(slot: string, initial = false): [boolean, (open: boolean) => void] {
  return useState(initial || keptRemark(slot) !== null);
}

function Remark({ comment, owner }: { comment: Comment; owner: string }): VNode {
  const { id, body, author, createdAt, editedAt, editable } = comment;
  const slot = remarkSlot(owner, "edit", id);
  const [editing, setEditing] = useComposing(slot);
  if (body === null)
    return (
      <p class="muted">
        <i>This comment was deleted.</i>
      </p>
    );
  const remove = (): void =>
    confirm("Delete this comment?", "It cannot be brought back. Replies to it stay.", "Delete", () =>
      change(DELETE, { id }),
    );
  return (
    <div class="remark">
      <header class="row">
        <b>
          <bdi>{author}</bdi>
        </b>
        <small>
          <time dateTime={createdAt}>{moment(createdAt)}</time>
          {editedAt && " · edited"}
        </small>
        {editable && !editing && (
          <span>
            <button type="button" class="quiet" onClick={() => setEditing(true)}>
              Edit
            </button>
            <button type="button" class="quiet" onClick={remove}>
              Delete
            </button>
          </span>
        )}
      </header>
      {editing ? (
        <Composer
          slot={slot}
          owner={owner}
          label="Your comment"
          submit="Save"
          initial={body}
          mutation={[EDIT, { id }]}
          onClose={() => setEditing(false)}
        />
      ) : (
        <p dir="auto">{body}</p>
      )}
    </div>
  );
}

function remarks(comments: Comment[], owner: string): VNode[] {
  return comments.map((comment) => <Remark key={comment.id} comment={comment} owner={owner} />);
}

/** A thread with more comments than came with the list. */
function LongThread({ id, owner }: { id: string; owner: string }): VNode {
  const listing = {
    within: "commentThread(id: $id)",
    field: "comments",
    declare: "$id: ID!",
    variables: { id },
    select: COMMENT,
  };
  return (
    <Loaded from={useLoad(id, () => fetchItems<Comment>(listing))}>
      {({ items }) => remarks(items, owner)}
    </Loaded>
  );
}

function Discussion({ thread, owner }: { thread: Thread; owner: string }): VNode {
  const { id, resolvedBy, resolvable, comments } = thread;
  const slot = remarkSlot(owner, "reply", id);
  const [replying, setReplying] = useComposing(slot);
  const content = (
    <div class="stack">
      {comments.pageInfo.hasNextPage ? <LongThread id={id} owner={owner} /> : remarks(comments.nodes, owner)}
      {replying ? (
        <Composer
          slot={slot}
          owner={owner}
          label="Your reply"
          submit="Reply"
          mutation={[REPLY, { id }]}
          onClose={() => setReplying(false)}
        />
      ) : (
        <div class="row">
          <button type="button" onClick={() => setReplying(true)}>
            Reply
          </button>
          {resolvable && (
            <Action onClick={() => change(RESOLVE, { id, resolved: !resolvedBy })}>
              {resolvedBy ? "Reopen" : "Resolve"}
            </Action>
          )}
        </div>
      )}
    </div>
  );
  if (!resolvedBy) return <li>{content}</li>;
  return (
    <li>
      <details open={replying || undefined}>
        <summary>
          <span class="badge success">
            Resolved by <bdi>{resolvedBy}</bdi>
          </span>{" "}
          <bdi>{comments.nodes.find(({ body }) => body)?.body}</bdi>
        </summary>
        {content}
      </details>
    </li>
  );
}

interface CommentsProps {
  id: string;
  path: string;
  owner: string;
  /** The form for a new comment is open. */
  begin: boolean;
}

function Comments({ id, path, owner, begin }: CommentsProps): VNode {
  const slot = remarkSlot(owner, "add", id);
  const [adding, setAdding] = useComposing(slot, begin);
  const threads = {
    within: "note(path: $path)",
    field: "threads",
    declare: "$path: String!",
    variables: { path },
    select: THREAD,
  };
  return (
    <>
      <List<Thread> of={threads} size={200}>
        {(thread) => <Discussion key={thread.id} thread={thread} owner={owner} />}
      </List>
      {adding ? (
        <Composer
          slot={slot}
          owner={owner}
          label="Your comment"
          submit="Comment"
          mutation={[ADD, { id, path }]}
          onClose={() => setAdding(false)}
        />
      ) : (
        <button type="button" onClick={() => setAdding(true)}>
          Add a comment
        </button>
      )}
    </>
  );
}

export function showComments(root: Element, props: CommentsProps): void {
  root.replaceChildren();
  render(<Comments {...props} />, root);
}
