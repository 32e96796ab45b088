// Git ignores both what a build makes and what is too large or too private to commit.
import { constants } from 'node:fs'
import { basename, dirname, extname, join, relative } from 'node:path'
import { words } from '../../../core/text.ts'
import { entriesIn } from '../../../system/files.ts'
import { isJunk } from '../../../system/generated.ts'
import { isWithin, toPosix } from '../../../system/paths.ts'
import { ancestorsOf } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { holdsSecretValue } from '../rules/secret-files.ts'
import { statsOf } from './disk.ts'
import { isGenerated, isInOutput, isIrreplaceable } from './file-kinds.ts'
import { perCall } from './per-call.ts'

/** Recordings, photos and designs, documents, datasets, trained models, and databases. */
const DATA_TYPES = new Set(
  words(`
    wav flac mp3 m4a aac ogg opus aiff amr wma mp4 mov mkv avi webm mts pcap pcapng bag mcap edf
    jpg jpeg heic tif tiff raw dng cr2 cr3 nef arw psd kra xcf blend sketch fig
    doc docx odt xls xlsx ods ppt pptx ipynb eml mbox
    csv tsv jsonl ndjson parquet arrow feather avro orc h5 hdf5 nc npy npz pkl pickle mat rds rdata
    dat sav dta tfrecord dcm nii fits fasta fastq bam vcf geojson gpkg shp las
    pt pth ckpt safetensors gguf onnx keras joblib tflite faiss
    db db3 sqlite sqlite3 duckdb sql dump rdb aof ibd wt mdb mdf accdb bson realm kdbx`),
)
const DATA_NAME = /^(pg_version|ibdata\d+)$|backup|model.*\.bin$/
const COMPRESSED = /\.(gz|bz2|xz|zst|lz4|zip)$/

/** In these, a file of any type is data, unless it is code. */
const DATA_FOLDER_NAMES = words(`
  data datasets? corpus raw labels annotations experiments checkpoints models weights mlruns wandb
  recordings? captures? audio videos? media photos scans uploads? attachments exports
  notes drafts private personal backups? dumps? pgdata db databases? volumes storage`)
const DATA_FOLDER = new RegExp(`(^|[/._-])(${DATA_FOLDER_NAMES.join('|')})([-_]\\w+)?(/|$)`)
const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|php|c|h|cpp|css|map)$|^\.git(keep|ignore)$/

const SETTINGS_TYPE = /\.(json5?|jsonc|ya?ml|toml|ini|cfg|conf|properties|xcconfig)$/
const SETTINGS_PATH = /(^|\/)\.?(app)?(conf|config|settings)[./]/
const LOCAL_NAME = /(^|[._-])(local|override|private)([._-]|$)|^(wp-)?(config|settings)\.(php|py)$/

/** What tests, caches and generators write, though its type is that of data. */
const MADE_PATHS = [
  /cache|(^|[/._-])(generated|gen|logs?|temp|build|dist|coverage)\/|\.(generated|gen|log)\./,
  /(^|\/)((test|playwright|allure)[-_]?(results?|reports?|output)|cypress)\//,
  /(^|\/)(\.vs|\.idea|\.metals|\.bloop|\.vercel|out\/production|out\/test|storage\/framework)\//,
  /(^|[/._-])test(ing)?\.(db|sqlite3?)$/,
]

/** A file that only a compiler, a bundler, a site generator or an installer leaves. */
const BUILD_SIGNS = [
  /^(CACHEDIR\.TAG|CMakeCache\.txt|build\.ninja|pyvenv\.cfg|conda-meta|site-packages|META-INF)$/,
  /\.(o|a|so|dylib|dll|exe|pdb|class|jar|beam|wasm|dist-info|d\.ts|(js|css)\.map)$/,
  /^index\.html$|(^(index|main|app|server)|\.(min|bundle|chunk))\.[cm]?js$/,
]
const WEB_CODE = /\.([cm]?js|css|html)$/
const SAMPLE_SIZE = 200

/**
 * Whether no tool could make an ignored file again. `root` is the ignored folder around it, or else
 * the file itself.
 */
export function isIgnoredWork(
  file: string,
  root: string,
  top: string,
  context: GuardContext,
): boolean {
  const path = toPosix(relative(top, file)).toLowerCase()
  const isNamedAsOutput = isGenerated(file, top) || isInOutput(file, dirname(root))
  if (!isNamedAsOutput && isIrreplaceable(file)) return true
  const isKept = isNamedAsOutput
    ? isDataInOutput(path)
    : hasDataType(path) || isInDataFolder(path, file) || isLocalSettings(path, file, root)
  if (!isKept || MADE_PATHS.some((made) => made.test(path))) return false
  // A build copies media, fixtures and settings in among its own products.
  const folders = [...ancestorsOf(dirname(file))].filter((folder) => isWithin(folder, root))
  if (folders.some((folder) => hasBuildSign(context, folder)) || !statsOf(file)?.size) return false
  // A folder above the ignored one may be a package that is only named `db` or `media`.
  const isAmongData = folders.some((folder) => DATA_FOLDER.test(basename(folder).toLowerCase()))
  return isAmongData || !isMostlyBuilt(context, root)
}

/** For a file or a folder that cannot be looked at. */
export function isNamedAsData(written: string): boolean {
  const path = written.toLowerCase()
  return isIrreplaceable(path) || hasDataType(path) || (DATA_FOLDER.test(path) && !CODE.test(path))
}

function hasDataType(path: string): boolean {
  const name = basename(path).replace(COMPRESSED, '')
  return DATA_TYPES.has(extname(name).slice(1)) || (DATA_NAME.test(name) && !CODE.test(name))
}

function isInDataFolder(path: string, file: string): boolean {
  if (!DATA_FOLDER.test(dirname(path)) || CODE.test(basename(path))) return false
  const isProgram = extname(path) === '' && ((statsOf(file)?.mode ?? 0) & constants.S_IXUSR) !== 0
  return !isProgram
}

/** `out` is also where people put results, and `data/vendor` is no package manager's. */
function isDataInOutput(path: string): boolean {
  if (!hasDataType(path)) return false
  const [first = '', ...rest] = path.split('/')
  return (first === 'out' || DATA_FOLDER.test(first)) && !rest.some(isJunk)
}

function isLocalSettings(path: string, file: string, root: string): boolean {
  if (LOCAL_NAME.test(basename(path))) return true
  if (!SETTINGS_TYPE.test(path)) return false
  // Only the files at the top are read, since a build may leave thousands below.
  const isAtTop = file === root || dirname(file) === root
  return SETTINGS_PATH.test(path) || (isAtTop && holdsSecretValue(file))
}

/** People upload and download all kinds of files, so a data folder is never taken for a build's. */
const hasBuildSign = perCall(
  (_, folder: string) =>
    !DATA_FOLDER.test(basename(folder).toLowerCase()) &&
    entriesIn(folder).some(({ name }) => isBuildSign(name)),
)

/** Whether half of the nearest files below a folder are a build's. */
const isMostlyBuilt = perCall((_, root: string) => {
  const names: string[] = []
  const folders = statsOf(root)?.isDirectory() ? [root] : []
  for (const [visited, folder] of folders.entries()) {
    if (visited + names.length > SAMPLE_SIZE) break
    for (const entry of entriesIn(folder)) {
      if (entry.isFile()) names.push(entry.name)
      else if (entry.isDirectory() && !isJunk(entry.name)) folders.push(join(folder, entry.name))
    }
  }
  const built = names.filter((name) => isBuildSign(name) || WEB_CODE.test(name))
  return built.length > 0 && built.length >= names.length / 2
})

function isBuildSign(name: string): boolean {
  return BUILD_SIGNS.some((sign) => sign.test(name))
}
