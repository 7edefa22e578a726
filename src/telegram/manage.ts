import { type Actor, requireRole, requireWrite } from "../access/actor.ts";
import { administer } from "../access/audit.ts";
import type { Reader, Writer } from "../engine/capabilities.ts";
import { Refusal } from "../engine/errors.ts";
import { command, type NoParams, query } from "../engine/sql.ts";
import { type FileRow, requireFile } from "../files/files.ts";
import { propertiesOf } from "../notes/read.ts";
import { type Channel, channelOf } from "./channel.ts";
import { type Post, type PostState, postOf, postsIn, setMessage, setStanding } from "./posts.ts";
import { review } from "./review.ts";
import { wishOf } from "./wish.ts";

/** What is left out, or null, stays as it is. */
export interface ChannelChanges {
  botToken?: string | null | undefined;
  channel?: string | null | undefined;
  siteUrl?: string | null | undefined;
  timeZone?: string | null | undefined;
}

export type PostStatus = Partial<Omit<Post, "state">> & { state: PostState | "NOT_CONNECTED" };

const upsertChannel = command<Channel>(`
  INSERT INTO telegram_channel (id, bot_token, chat, site_url, time_zone)
  VALUES (1, @botToken, @chat, @siteUrl, @timeZone)
  ON CONFLICT (id) DO UPDATE SET bot_token = @botToken, chat = @chat, site_url = @siteUrl, time_zone = @timeZone`);
const deleteChannel = command<NoParams>("DELETE FROM telegram_channel WHERE id = 1");
const stopPosts = command<NoParams>(`
  UPDATE telegram_posts SET state = 'OFF', error = NULL, turn = turn + 1
  WHERE state IN ('INVALID', 'SCHEDULED', 'PRIVATE', 'QUEUED', 'POSTED', 'FAILED')`);
const selectMentioning = query<NoParams, { id: number }>(
  "SELECT DISTINCT note AS id FROM properties WHERE name = 'telegram'",
);

function requireAdmin(actor: Actor): void {
  requireRole(actor, "admin", "manage Telegram");
}

function checkToken(token: string): string {
  if (/^\d{1,20}:[\w-]{20,100}$/.test(token)) return token;
  throw new Refusal("BAD_INPUT", "botToken must be as BotFather gives it: digits, a colon, then the key.");
}

function checkChat(chat: string): string {
  if (/^(?:@\w{4,32}|-?\d{1,19})$/.test(chat)) return chat;
  throw new Refusal("BAD_INPUT", "channel must be @name, or a numeric id such as -1001234567890.");
}

function checkSite(written: string): string | null {
  if (written === "") return null;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Refusal(
    "BAD_INPUT",
    "siteUrl must be an address without a path, such as https://wiki.example.org.",
  );
}

function checkZone(timeZone: string): string {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return timeZone;
  } catch {
    throw new Refusal("BAD_INPUT", "timeZone must be an IANA name, such as Europe/Berlin.");
  }
}

export function findChannel(db: Reader, actor: Actor): Channel | undefined {
  requireAdmin(actor);
  return channelOf(db);
}

export function setChannel(tx: Writer, actor: Actor, changes: ChannelChanges): Channel {
  const old = findChannel(tx, actor);
  const channel = {
    botToken: checkToken(changes.botToken?.trim() ?? old?.botToken ?? ""),
    chat: checkChat(changes.channel?.trim() ?? old?.chat ?? ""),
    siteUrl: checkSite(changes.siteUrl ?? old?.siteUrl ?? ""),
    timeZone: checkZone(changes.timeZone ?? old?.timeZone ?? "UTC"),
  };
  administer(tx, actor, "connect Telegram", {
    channel: channel.chat,
    newToken: channel.botToken !== old?.botToken,
  });
  tx.run(upsertChannel, channel);
  if (old) for (const { note } of postsIn(tx, "SCHEDULED")) review(tx, channel, note);
  else for (const { id } of tx.all(selectMentioning, {})) review(tx, channel, id, { backlog: true });
  return channel;
}

/** Forgets the token. Which message each note has is kept, in case Telegram is connected again. */
export function removeChannel(tx: Writer, actor: Actor): void {
  administer(tx, actor, "disconnect Telegram");
  tx.run(deleteChannel, {});
  tx.run(stopPosts, {});
}

/** Undefined for a note that neither asks to be posted nor has been. */
export function statusOf(db: Reader, actor: Actor, note: FileRow): PostStatus | undefined {
  requireRole(actor, "viewer", "read a note's Telegram status");
  const post = postOf(db, note.id);
  if (!channelOf(db) && wishOf(propertiesOf(db, note.id), "UTC")) return { ...post, state: "NOT_CONNECTED" };
  return post?.state === "OFF" && post.messageId === null ? undefined : post;
}

/** Releases a held post or tries a failed one again. `anew` makes a new message and leaves the old one be. */
export function requestPost(tx: Writer, actor: Actor, path: string, anew: boolean): Post {
  requireWrite(tx, actor, path);
  const note = requireFile(tx, actor, path, "note").id;
  const channel = channelOf(tx);
  if (!channel) throw new Refusal("CONFLICT", "Telegram is not connected. An admin can, with setTelegram.");
  if (!wishOf(propertiesOf(tx, note), channel.timeZone)) {
    throw new Refusal(
      "BAD_INPUT",
      `Add "telegram: true" to the front matter of ${JSON.stringify(path)} first.`,
    );
  }
  setStanding(tx, { note, state: "OFF", asked: "false" });
  if (anew) setMessage(tx, note, null);
  review(tx, channel, note);
  return postOf(tx, note) as Post;
}
