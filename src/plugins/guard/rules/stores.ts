import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import type { Rule } from '../rule.ts'
import { RSYNC_OPTIONS } from '../state/deletions.ts'
import { type Phrases, phraseRule } from './phrases.ts'

const BACKUPS: Phrases = {
  barman: ['delete'],
  borg: ['delete|prune|rdelete|repo-delete !-n'],
  borgmatic: ['... delete|prune|rdelete|repo-delete !-n'],
  bup: ['rm|prune-older'],
  duplicacy: ['prune !-d'],
  duplicity: ['remove-* --force'],
  kopia: ['snapshot|snap delete|rm|expire --delete', 'blob|content delete|rm'],
  pgbackrest: ['expire|stanza-delete'],
  'proxmox-backup-client': ['prune|forget', 'snapshot|group forget'],
  'rdiff-backup': ['--remove-older-than', 'remove increments'],
  restic: ['forget !-n', 'key remove', 'rewrite --forget !-n'],
  rustic: ['forget !-n'],
  snapper: ['delete|remove|rm'],
  tarsnap: ['-d|--nuke'],
  timeshift: ['--delete|--delete-all'],
  tmutil: ['deletelocalsnapshots|thinlocalsnapshots'],
  velero: ['delete backup|backups'],
  'wal-g': ['delete --confirm'],
}

const MIRRORS: Phrases = {
  az: ['storage blob sync !false'],
  azcopy: ['sync --delete-destination !false'],
  b2: ['sync --delete', 'rm -r|--recursive', 'delete-bucket', 'bucket delete'],
  gcloud: ['storage rm *[*]*'],
  gsutil: ['rm *[*]*'],
  hadoop: ['fs -rmr|-r|-R -rm*', 'distcp -delete'],
  hdfs: ['dfs -rmr|-r|-R -rm*', 'namenode -format'],
  lftp: ['... *mirror*--delete*|*rm?-r*'],
  mc: ['mirror --remove !--fake'],
  rclone: ['sync|bisync * *:* !-n !--backup-dir !-i|--interactive', 'cleanup|deletefile !-n'],
  s3cmd: ['sync --delete-removed !-n'],
  s5cmd: ['sync --delete', 'rb', 'rm *[*]*'],
}

const SECRET_STORES: Phrases = {
  bw: ['delete item|folder|attachment|org-collection'],
  bws: ['secret|project delete'],
  chamber: ['delete'],
  docker: ['secret rm|remove'],
  doppler: ['secrets|configs|environments|projects delete'],
  dotnet: ['user-secrets clear|remove'],
  eas: ['secret:delete|env:delete'],
  firebase: ['functions:secrets:destroy'],
  fly: ['secrets unset'],
  gh: ['secret delete|remove', 'ssh-key|gpg-key delete'],
  glab: ['variable delete'],
  gopass: ['rm|remove|delete'],
  heroku: ['config:unset|config:remove'],
  infisical: ['secrets delete', 'secrets folders delete'],
  'keepassxc-cli': ['rm|rmdir'],
  lpass: ['rm'],
  netlify: ['env:unset|env:delete'],
  op: ['item|vault|document delete|remove|rm !--archive', 'delete'],
  pass: ['rm|remove|delete'],
  'secret-tool': ['clear'],
  security: ['delete-generic-password|delete-internet-password|delete-identity'],
  supabase: ['secrets unset'],
  vault: ['delete', 'kv delete', 'auth disable'],
  vercel: ['env|secrets rm|remove'],
  wrangler: ['secret delete', 'pages|versions secret delete'],
}

const mirror = phraseRule({
  id: 'infra.mirror',
  description: 'Deleting remote files in bulk, or mirroring over them',
  effect: 'delete files at its destination, which cannot be checked from here',
  instead: 'Copy without deleting, or show the user a dry run first.',
  examples: {
    stop: `
      rclone sync empty/ store:photos
      rsync -az --delete ./ deploy@web:/srv/uploads/
      mc mirror --remove site/ store/site
      hdfs dfs -rm -r /warehouse`,
    pass: `
      rclone sync store:photos fresh-copy
      rclone copy photos/ store:photos
      rsync -avn --delete ./ web:/srv/app
      rsync -a --delete web:/srv/app/dist/ dist/
      rsync -a --delete dist/ web:/tmp/preview`,
  },
  table: MIRRORS,
})

export const STORES: readonly Rule[] = [
  phraseRule({
    id: 'infra.backup',
    description: 'Deleting backups or snapshots',
    effect: 'delete backups, which may be the last copy of what they hold',
    instead: 'Show the user what would go, with a dry run or a listing, and let them run it.',
    examples: {
      stop: `
        restic forget --keep-last 1 --prune
        borg delete /mnt/backup::monday
        wal-g delete everything --confirm`,
      pass: `
        restic forget --keep-last 3 --dry-run
        borg list /mnt/backup`,
    },
    table: BACKUPS,
  }),
  {
    ...mirror,
    command: (command, context) =>
      rsyncsOverRemote(command)
        ? '`rsync` would delete whatever its source lacks from another machine'
        : mirror.command?.(command, context),
  },
  phraseRule({
    id: 'secrets.delete',
    description: 'Deleting from a secret store or a password manager',
    effect: 'delete a stored secret, which may have no other copy',
    instead: 'Tell the user which secret should go, and let them delete it.',
    examples: {
      stop: `
        doppler secrets delete API_KEY --yes
        gh secret delete NPM_TOKEN
        op item delete 'Production database'`,
      pass: `
        gh secret list
        op item delete 'Old login' --archive`,
    },
    table: SECRET_STORES,
  }),
]

function rsyncsOverRemote({ program, args }: Command): boolean {
  if (program !== 'rsync' || !args.some((arg) => /^--del(ete.*)?$/.test(arg))) return false
  const options = parseOptions(args, RSYNC_OPTIONS)
  if (options.has('-n', '--dry-run', '--list-only', '-b', '--backup', '--backup-dir')) return false
  // One letter before the colon is a Windows drive.
  return /^[^/]{2,}:(?!\/tmp\/.)/.test(options.operands.at(-1)?.value ?? '')
}
