// The SDK checks nothing, so every limit on a request is checked here. The names are MTurk's.

import { Ajv, type SchemaObject } from 'ajv';
import { XMLValidator } from 'fast-xml-parser';
import { ErrorReply } from '../stand-in.ts';

export interface HitRequest {
  Title: string;
  Description: string;
  Reward: string;
  Question: string;
  AssignmentDurationInSeconds: number;
  LifetimeInSeconds: number;
  MaxAssignments?: number;
  AutoApprovalDelayInSeconds?: number;
  RequesterAnnotation?: string;
  QualificationRequirements?: object[];
}

/** The fields of all operations. Each reads only those that it requires or defaults. */
export interface Input extends HitRequest {
  HITId: string;
  AssignmentId: string;
  WorkerId: string;
  BonusAmount: string;
  Reason: string;
  ExpireAt: number;
  NumberOfAdditionalAssignments: number;
  RequesterFeedback?: string;
  OverrideRejection?: boolean;
  UniqueRequestToken?: string;
  MaxResults?: number;
  NextToken?: string;
}

const string = (maxLength: number, pattern?: string) => ({
  type: 'string',
  minLength: 1,
  maxLength,
  pattern,
});
const integer = (minimum: number, maximum: number) => ({ type: 'integer', minimum, maximum });
const dollars = string(20, '^[0-9]+(\\.)?[0-9]{0,2}$');
const id = string(64, '^[A-Z0-9]+$');
const YEAR = 31_536_000;

const fields: Record<string, SchemaObject> = {
  Title: string(128),
  Description: string(2000),
  Keywords: string(1000),
  Reward: dollars,
  AssignmentDurationInSeconds: integer(30, YEAR),
  LifetimeInSeconds: integer(30, YEAR),
  MaxAssignments: integer(1, 1e9),
  AutoApprovalDelayInSeconds: integer(0, 2_592_000),
  RequesterAnnotation: string(255),
  QualificationRequirements: {
    type: 'array',
    maxItems: 10,
    items: { type: 'object', required: ['QualificationTypeId', 'Comparator'] },
  },
  HITId: id,
  AssignmentId: id,
  WorkerId: string(64, '^A[A-Z0-9]+$'),
  BonusAmount: dollars,
  ExpireAt: { type: 'number' },
  NumberOfAdditionalAssignments: integer(1, 1e9),
  RequesterFeedback: string(1024, '^[^\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]*$'),
  UniqueRequestToken: string(64),
  MaxResults: integer(1, 100),
  NextToken: string(255),
};

const required = {
  CreateHIT: [
    'Title',
    'Description',
    'Reward',
    'Question',
    'AssignmentDurationInSeconds',
    'LifetimeInSeconds',
  ],
  GetHIT: ['HITId'],
  ListHITs: [],
  ListAssignmentsForHIT: ['HITId'],
  CreateAdditionalAssignmentsForHIT: ['HITId', 'NumberOfAdditionalAssignments'],
  UpdateExpirationForHIT: ['HITId', 'ExpireAt'],
  ApproveAssignment: ['AssignmentId'],
  RejectAssignment: ['AssignmentId', 'RequesterFeedback'],
  SendBonus: ['WorkerId', 'AssignmentId', 'BonusAmount', 'Reason'],
  ListBonusPayments: ['HITId'],
};

export type Operation = keyof typeof required;

const ajv = new Ajv({ validateSchema: false });
const hasValidFields = ajv.compile<Input>({ type: 'object', properties: fields });

export function isOperation(name: string): name is Operation {
  return Object.hasOwn(required, name);
}

export function checkInput(operation: Operation, input: unknown): Input {
  if (!hasValidFields(input)) throw invalid(ajv.errorsText(hasValidFields.errors));
  const missing = required[operation].find((field) => !(field in input));
  if (missing) throw invalid(`${missing} is required.`);
  if (operation === 'CreateHIT') checkQuestion(input.Question);
  return input;
}

function checkQuestion(xml: string): void {
  if (Buffer.byteLength(xml) > 65_535) throw invalid('QuestionXML is longer than 65535 bytes.');
  if (/[\u{10000}-\u{10FFFF}]|[^\P{Cc}\t\n\r]/u.test(xml)) {
    throw invalid('There was an error parsing QuestionXML: it has an unsupported character.');
  }
  if (XMLValidator.validate(xml) !== true || !/2011-11-11\/HTMLQuestion\.xsd"/.test(xml)) {
    throw requestError('XMLParseError', 'There was an error parsing the XML question.');
  }
}

function invalid(Message: string): ErrorReply {
  return new ErrorReply({ status: 400, body: { __type: 'ParameterValidationError', Message } });
}

export function requestError(code: string, message: string): ErrorReply {
  const Message = `${message} (${Date.now()})`;
  const body = { __type: 'RequestError', Message, TurkErrorCode: `AWS.MechanicalTurk.${code}` };
  return new ErrorReply({ status: 400, body });
}
