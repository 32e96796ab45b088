import { dirname, isAbsolute } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { isSamePath, pathFrom } from '../../../system/paths.ts'
import type { Loss } from '../loss.ts'
import type { GuardContext, Rule } from '../rule.ts'
import { findFeeder } from '../state/earlier-commands.ts'
import { parseFind } from '../state/find.ts'
import {
  describeCommand,
  hasProgram,
  isDryRunOrHelp,
  isListed,
  isOption,
  matchesPhrase,
  type Phrases,
  phraseRule,
} from './phrases.ts'

const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|ada?\d|da\d)/
const FORMATTER = /^(?:mkfs|newfs|mke2fs$|mkswap$|mkdosfs$|mkntfs$|blkdiscard$|shred$|tee$)/
const SYSTEM_FOLDER =
  /^\/(?:bin|boot|dev|etc|home|lib|lib64|opt|root|sbin|srv|usr(?:\/(?:s?bin|lib|share))?|var(?:\/lib)?|Applications|Library|System|Users)?$/

const NARROWING_TEST = /^-(?:i?name|i?path|i?regex|user|uid|group|nouser|perm|maxdepth)$/

const STORAGE: Phrases = {
  btrfs: ['subvolume delete'],
  cryptsetup: ['luksFormat|erase|luksErase /dev/*'],
  diskutil: [
    'erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat',
    'apfs delete*|erase*',
  ],
  fdisk: ['/dev/* !-l|--list'],
  lvremove: ['* !-t|--test'],
  mdadm: ['--zero-superblock|--create'],
  nvme: ['format|sanitize'],
  parted: ['/dev/* ... mklabel|mktable|rm'],
  pvremove: ['* !-t|--test'],
  sfdisk: ['/dev/* !-l|--list|-d|--dump|-J|--json|-n|--no-act'],
  sgdisk: ['/dev/* -Z|-z|-o|-d|--zap*|--clear|--delete'],
  vgremove: ['* !-t|--test'],
  wipefs: ['/dev/* -a|--all|-o|--offset !-n|--no-act'],
  zfs: ['destroy !-n'],
  zpool: ['destroy'],
}

const SETTINGS: Phrases = {
  crontab: ['-r'],
  deluser: ['--remove-home|--remove-all-files'],
  iptables: ['-F|--flush'],
  nft: ['flush ruleset'],
  security: ['delete-keychain'],
  tmutil: ['delete'],
  ufw: ['reset'],
  userdel: ['-r|--remove'],
  gpg: ['--delete-secret-key*|--delete-secret-and-public-key*'],
}

const POWER: Phrases = {
  halt: ['$'],
  init: ['0|6'],
  killall5: ['$'],
  poweroff: ['$'],
  reboot: ['!-w'],
  shutdown: ['!-c|-k|--show'],
  systemctl: ['poweroff|reboot|halt'],
}

export const SYSTEM: readonly Rule[] = [
  {
    id: 'system.disk',
    description: 'Formatting or overwriting a disk',
    instead: 'Work on an image file, or let the user check the device and run it.',
    examples: {
      stop: `
        sudo mkfs -t xfs /dev/sdb1
        cat image.iso > /dev/disk2
        sudo wipefs -a /dev/sda
        diskutil eraseDisk APFS Empty disk2
        zfs destroy -r tank/data`,
      pass: `
        mkfs.ext4 disk.img
        dd if=/dev/sda of=backup.img
        dd if=big of=/dev/null
        fdisk -l /dev/sda
        wipefs /dev/sda`,
    },
    programs: 'all',
    command: lossOfDisk,
    watches: (command) =>
      command.unknown.length > 0 &&
      (overwritten(command).length > 0 || hasProgram(STORAGE, command)),
  },
  {
    id: 'system.permissions',
    description: 'Changing the owners or permissions of a whole home or system folder',
    instead: 'Change only the files that need it.',
    examples: {
      stop: `
        sudo chown -R me ~
        find ~ -exec chown root {} +
        chmod -R 777 /*
        chmod -R 777 ..`,
      pass: `
        chmod -R u+w .
        chmod 700 ~
        find ~ -name '*.sh' -exec chmod +x {} +
        sudo chown -R me ~/.npm`,
    },
    programs: ['chmod', 'chown', 'chgrp', 'setfacl'],
    command: lossOfPermissions,
    watches: ({ args }) => matchesPhrase(args, '-R|--recursive'),
  },
  phraseRule({
    id: 'system.settings',
    description: 'Erasing schedules, keys, accounts or firewall rules',
    effect: 'erase schedules, keys, accounts or rules that have no other copy',
    instead: 'Save a copy first, and remove only the entry that you mean.',
    examples: {
      stop: `
        crontab -r`,
      pass: `
        crontab -l`,
    },
    table: SETTINGS,
  }),
  phraseRule({
    id: 'system.power',
    description: 'Shutting down or restarting the machine',
    effect: 'end every running program, with its unsaved work',
    instead: 'Restart only the service or the process that needs it.',
    examples: {
      stop: `
        sudo shutdown -h now`,
      pass: `
        shutdown -c`,
    },
    table: POWER,
  }),
]

function lossOfDisk(command: Command): Loss {
  const disk = [...command.writes, ...overwritten(command)].find((path) => DISK.test(path))
  if (disk) return isDryRunOrHelp(command.args) ? undefined : `all that is on ${disk} would be lost`
  return isListed(STORAGE, command)
    ? `${describeCommand(command)} would erase a disk or a volume`
    : undefined
}

function overwritten({ program, args }: Command): string[] {
  if (program === 'dd') return args.flatMap((arg) => arg.match(/^of=(.+)/)?.[1] ?? [])
  if (program === 'cp') return args.slice(-1)
  return FORMATTER.test(program) ? args : []
}

/** The folders below which it changes everything, by itself or as `find` hands it the files. */
function sweptBy(command: Command, context: GuardContext): readonly string[] {
  const finder = findFeeder(command, context)
  if (finder && !finder.args.some((arg) => NARROWING_TEST.test(arg))) {
    return parseFind(finder.args).roots.map(({ value }) => value)
  }
  return matchesPhrase(command.args, '-R|--recursive') ? command.args : []
}

function lossOfPermissions(command: Command, context: GuardContext): Loss {
  const { cwd, isRemote } = command
  const { userHome } = context
  if (isRemote) return undefined
  const folder = sweptBy(command, context)
    .filter((arg) => !isOption(arg))
    .filter((arg) => cwd !== undefined || isAbsolute(arg))
    .map((arg) => pathFrom(cwd ?? '/', arg.replace(/(^|\/)\.?\*$/, '$1.')))
    .find(
      (path) =>
        SYSTEM_FOLDER.test(path) ||
        [userHome, dirname(userHome)].some((home) => isSamePath(home, path)),
    )
  return folder && `the owners or permissions of everything under ${folder} would be lost`
}
